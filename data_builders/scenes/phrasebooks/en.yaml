# The sentences of English labels. What is said of devices is in devices.yaml, and of pictures in assets/icons.txt.
prompts:
  - Which word or phrase does this picture stand for?
  - This image is a rebus. What is its solution?
  - What familiar word or expression is hidden in this visual pun?
numbers: [zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve]
# What a count may be read as, besides its number.
count_words: {2: [double, twin, pair, twice, bi], 3: [triple, tri], 12: [dozen]}
# A rebus leaves these out, as it does a plural's s.
fillers: a an the of and to is it its my your ones his her their be
# A probe that asks what something sounds like accepts any word of the group.
homophones: >-
  i eye aye, be bee b, see sea c, you ewe yew u, to too two, for four fore, ate eight, one won, are r, why y,
  tea tee t, pea pee p, cue queue q, pear pair pare, right write rite, rain reign rein, rose rows roes,
  sent cent scent, so sew sow, toe tow, buy by bye, road rode rowed, meat meet mete, whale wail, nose knows,
  flower flour, oar or ore, new knew gnu, pi pie, key quay, pail pale, dough doe, poor pour pore paw

# Of a list of questions, the first that gives no answer away is asked. A list of statements has the hop's sentence,
# then the same fact for the second explanation. A hint stands in for a sentence that spells the answer.
sentences:
  sentence: "{text}."
  comma: ", "
  listing: "{first} and {last}"
  quoted: '"{text}"'
  openers: ["First, ", "Next, ", "Then, ", "Also, "]
  closer: "So, {text}"

  name_picture: "the {word}"
  name_symbol: 'the symbol "{text}"'
  name_number: "the number {text}"
  name_letter: "the letter {text}"
  name_word: "the word {text}"
  name_text: "the text {text}"
  name_tiles: the word on the tiles
  name_gapped: "the word written as {text}"
  name_group: "the group with {parts}"
  name_copies: "two copies of {part}"
  unnamed_text: "the {where}text"
  unnamed_picture: "the {where}drawing"
  unnamed_parts: [one part, the other]
  where: "{role} {inner}"
  aside: ", leaving aside {things}"
  aside_in_picture: ", leaving aside the {things}"
  often: "{number} times"
  twice: twice

  caption_picture: "a picture of {thing}"
  caption_tiles: "letter tiles that read {letters}"
  caption_plus: ", then a plus sign, then "
  caption_row: "a row of {parts}"
  # The whole caption, then a part of one.
  caption_placed: ["{part} is {fact} {other}", "{part} that is {fact} {other}"]
  caption_treated: ["{part} is {fact}", "{part} (which is {fact})"]
  caption_times: "shown {often}"
  caption_minus: "labelled with a minus sign and {old}"
  caption_swap: "labelled with an arrow from {old} to {new}"

  ask_picture: ["What does the {where}drawing show{aside}?", "Name the {where}icon."]
  tell_picture: ["there is a picture of {thing}", "we see {thing}"]
  ask_text: ["What does the {where}text say{aside}?", "Read out the {where}writing{aside}."]
  ask_hidden: ["Which word is marked in the grid?", Read out the shaded letters.]
  tell_text: ["{name} is shown", "we can read {name}"]
  ask_tiles: ["Which letters are on the {where}tiles, from left to right?", "Transcribe the {where}writing."]
  tell_tiles: ["the tiles read {letters}", "we see tiles with the letters {letters}"]
  ask_gapped: ["Which letters does the {where}text have, from left to right?", "Transcribe the {where}writing."]
  tell_gapped: ["the text {shown} is shown", "we can read the text {shown}"]

  tell_device: "{part} is {fact}"
  tell_placed: "{part} is {fact} {other}"
  tell_jumbled: "the letters on the tiles are {fact}"
  tell_times: ["{part} appears {often}", "there are {number} copies of {part}"]
  count_answers: ["{number}", "{count}", "{often}", "{count} times", "{number} times"]
  clue: 'the clue "{state}"'
  clue_count: "the count of {state}"
  ask_clue: ["{fact} Which word does that add to the answer?", "Which word does the layout add?"]
  tell_clue: ['here {clue} stands for "{word}"', '{clue} is read as "{word}"']

  ask_meaning:
    - Which word does {source} stand for here?
    - Which word does {unnamed} stand for here?
    - What is meant here?
  tell_meaning: ['{source} stands for "{word}"', '{source} is a way to show "{word}"']
  hint_meaning: "{source} stands for something else"
  ask_sound: ['Said aloud, which other word or phrase does "{source}" sound like?', 'Respell "{source}" by ear.']
  tell_sound: ['said aloud, "{source}" sounds like "{word}"', 'by ear, "{source}" is heard as "{word}"']
  hint_sound: 'the sound of "{source}" is what matters, not its spelling'
  ask_scramble: ["Which word can the letters {shown} be rearranged to spell?", "What does {shown} stand for?"]
  tell_scramble: ["the letters {shown} can be rearranged to spell {word}", "{shown} is an anagram of {word}"]
  ask_missing: ["Which word is {shown} once it is filled in?", "What does {shown} stand for?"]
  tell_missing: ["filled in, {shown} spells {word}", "completing {shown} gives the word {word}"]
  ask_change: ['What does "{source}" become after the change written under it?', 'Respell "{source}" as shown.']
  tell_minus: ['taking {old} away from "{source}" gives "{word}"', 'without {old}, "{source}" becomes "{word}"']
  hint_minus: 'the next step is taking {old} away from "{source}"'
  tell_swap:
    - changing {old} to {new} in "{source}" gives "{word}"
    - with {new} in place of {old}, "{source}" becomes "{word}"
  hint_swap: 'the next step is changing {old} to {new} in "{source}"'
  hint: one part is not meant as it is written
  hint_last: look again

  ask_answer: ["Taking all the clues together, which word or phrase does the picture stand for?", Solve this rebus.]
  tell_idiom: ['taken literally, the scene acts out "{answer}"', 'this is a literal drawing of "{answer}"']
  tell_pieces: ['put together, {pieces} give "{answer}"', 'reading {sum} leads to the answer, "{answer}"']
  tell_piece: ['{pieces} gives "{answer}"', 'reading {sum} leads to the answer, "{answer}"']

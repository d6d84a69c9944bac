"""The words that hold a sentence together, and the nouns and verbs of any description of a picture."""

ENTRIES = """
role=det: a, an, the, another, its, their, his, her, my, our, your, some, any, each, every, such, whose, a single,
  all of? the, both the
role=det pointer=yes: this, these, those, both, all
role=pronoun: it, itself, they, them, themselves, he, she, him, the other one/word?, each other, one another
role=pronoun rank=first: the former, the first one/word
role=pronoun rank=second: the latter, the second one/word
role=person: i, we, you, us, me, someone, somebody, there, here, one can/could/would/might/may
role=be: is, are, was, were, be, been, being, am, seem+ to? be?, appear+ to be, remain+, stay+, look+ to be
role=modal: can, could, may, might, must, will, would, should, do, does, did, has been, have been, had been, has to,
  have to, need+ to, meant to, supposed to, seem+/appear+ to
role=verb has=yes: has, have, had, having
role=prep: of, to, as, by, for, from, into, at, in, on, like, than, about, via, off, out, onto, upon, per, relative to,
  compared to/with, towards, toward, along, against, using, made up? of, up of, kind/sort/type/piece/set/series of
role=prep has=yes: with, along with, together with
role=and: and, &, as well as
role=or: or, either, versus, vs, alternatively, otherwise, or else, and or
role=relative: which, that, who, where, what
role=joint: while, whereas, because, since, though, although, until, once again, meanwhile, also, how, why, now,
  given that, due to
role=joint turning=yes: but, yet, however
role=joint supposing=yes: when, if, whenever, once you/we/they/it/the
role=joint infers=yes: so, thus, hence, therefore, consequently, that is why, which is why, as a result, accordingly,
  overall, altogether, in short, in other words, based on
role=not: not, no, never, neither, nor, none, nothing, nowhere, without, rather than, instead of, as opposed to, unlike,
  hardly, no longer, fail+ to, unable to, anything but, other than, far from being, by no means
role=not wide=yes: false/untrue/wrong/incorrect that, not true that, not the case that, wrong/incorrect/mistake to,
  doubt/doubtful that?, deny that?, not think/believe that?, unlikely that, no evidence/sign/indication that
role=not wide=yes: no way/chance that?, impossible that, not mean/say/claim that, not see that
role=unsure: whether, unclear, unsure, uncertain, not sure/certain/clear, not tell/say/determine/decide/know/confirm,
  hard/difficult/impossible to tell/say/know, wonder+, suppose that, supposing, imagine, unless, no idea if/whether,
  check/see/ask/determine if, had it been, if it/they were/was/had, one of the following, any of
role=adverb impression=yes: at first glance/sight?, initially, thought, tempting, tempted, expect+, at a glance
role=adverb correction=yes: actually, wait, on closer look/inspection, on second thought/thoughts, correction, in fact,
  looking again/closer, look again/closer, i was wrong, my mistake, on reflection, instead, really, in reality
role=adverb habit=yes: normally, usually, typically, ordinarily, traditionally, in real life
role=modal habit=yes: would, should, ought to
role=adverb guess=yes: maybe, perhaps, possibly
role=adverb: not be? anything but, next, very, quite, rather, just, only, almost, nearly, exactly, directly, clearly,
  completely, entirely, fully, simply, plainly, literally, extremely, unusually, slightly, somewhat, much, too, even,
  still, already, again, well, immediately, neatly, squarely, precisely, probably, likely, apparently, obviously,
  evidently, definitely, certainly, presumably, essentially, basically, roughly, approximately, noticeably,
  significantly, deliberately, intentionally, physically, visually, partly, partially, totally, perfectly, prominently,
  mostly, mainly, relatively, considerably, incredibly, exceptionally, remarkably, conspicuously, strikingly, gradually,
  progressively, steadily, increasingly, snugly, tightly, closely, carefully, cleverly, often, commonly, usually,
  normally, typically, also, more, most, way, ever, indeed, not only/just/merely, nothing but/except, no doubt,
  without a? doubt, none other than, of course, yes, okay, ok, no wonder, far, super, finally, lastly, firstly,
  secondly, additionally, furthermore, moreover, in addition, a bit/little/lot, all the way, more or less, alone,
  on its own, by itself, in total/all, respectively, separately, for example/instance, in turn, at all, out loud, aloud,
  if not, nothing else, no other
role=verb perceives=yes: show+, shown, depict+, display+, feature+, present+, picture+ is/are, pictured, illustrate+,
  portray+, see, sees, seen, saw, seeing, notice+, spot+, observe+, recognise+, recognize+, identify+, make out,
  visible, consist+ of, include+, composed of, comprise+, look+ like, resemble+
role=verb: write, writes, wrote, written, writing, print+, place+, position+, locate+, situate+, sit, sits, sat,
  sitting, stand, stands, stood, standing, lie, lies, lying, lay, laid, laid out, rest+, float+, hover+, hang, hangs,
  hung, hanging, perch+, set, sets, put, puts, putting, draw, draws, drew, drawn, drawing, appear+, occur+, render+,
  type+, arrange+, align+, use+, look+, find, finds, found, go, goes, going, went, gone, come, comes, coming, came, run,
  runs, running, ran, move+, take, takes, taken, taking, took, keep, keeps, kept, tuck+, push+, paint+, colored,
  coloured, styled, list+, count+, think, thinks, believe+, know, let, note+, consider+, solve+, start+, begin, begins,
  seat+, orient+, oriented, turn+, face+, facing, point+, travel+, head+ to, shift+, try+, want+, help+, matter+,
  shape+ like, break/breaks/breaking it/this/that? down, write/wrote it? down, come/comes/came up with,
  end+/sum+/line+/show+ up, stand/stands out, end, ends, hug+, tumble+, slide+, sprout+, span+, trace+, extend+, stick,
  sticks, stuck, take/takes/taking up, taken up, pick+ up, typeset
role=label: word, words, text, letter, letters, name, names, term, terms, number, numbers, numeral, numerals, digit,
  digits, character, characters, string, lettering, label, caption, inscription, syllable, prefix, suffix, fragment
role=aspect: font, fonts, typeface, size, scale, ink, color, colour, colors, colours, style, case, capitals, caps,
  position, placement, location, arrangement, layout, order, direction, orientation, spelling, sequence, form, manner,
  fashion, pattern, shade, hue, formation, positioning, copy, copies, instance, instances, occurrence, occurrences,
  repetition, repetitions, version, versions, tile, tiles, row, rows, stack, group, total, pairs, sets, border,
  boundary, strokes, appearance, pronunciation, sound, sounds
role=scenery: image, images, picture, pictures, puzzle, rebus, background, backdrop, canvas, page, frame, screen, space,
  scene, photo, photograph, illustration, drawing, graphic, diagram, area, panel, field, card, figure, composition
role=vague: thing, things, object, objects, item, items, element, elements, icon, icons, emoji, emojis, symbol, symbols,
  sign, clue, clues, part, parts, piece, pieces, component, components, shape, shapes, cartoon, clipart, clip art,
  silhouette, outline, sketch, pictogram, depiction, representation, something, anything, animal, animals, insect, bug,
  creature, fruit, vegetable, food, plant, tool, vehicle, instrument, body part, plus sign/symbol, design, detail,
  minus sign/symbol, play on words, wordplay, word play, pun, joke, trick, riddle, idea, concept, meaning, hint, step,
  steps, side, half, combination, device, mammal, drink, garment, building, structure, visual, one, ones, others
role=title: answer, solution, guess, final answer, punchline, result, conclusion
role=title loosely=yes: phrase, idiom, expression, saying, compound word?, proverb
role=adjective: plain, simple, single, lone, same, identical, separate, different, common, familiar, famous, known,
  well known, popular, capital, uppercase, upper/lower case, lowercase, all caps, block, sans? serif, whole, entire,
  main, other, final, english, new, stylized, stylised, cute, classic, visual, literal, blank, empty, solid, similar,
  individual, actual, correct, proper, clear, own, central idea, key point, usual, ordinary, distinct, remaining,
  resulting, original, given, following, unusual
count=1: once, one time, a single time
count=2: two, 2
count=2 times=yes: a second time, twice, double, doubled, duplicated, a? pair of, a? couple of, twin
count=3: three, 3
count=3 times=yes: thrice, triple, tripled, a? trio of, triplicate
count=4: four, 4
count=4 times=yes: quadruple, quadrupled, a? quartet of
count=5: five, 5
count=6: six, 6, half a dozen
count=7: seven, 7
count=8: eight, 8
count=9: nine, 9
count=10: ten, 10
count=11: eleven, 11
count=12: twelve, 12, a? dozen
count=13: thirteen, 13
count=20: twenty, 20
count=40: forty, 40
count=1 times=yes: once, one time, a single time
count=1: one, 1
role=aspect repeats=yes: times, copy, copies, instance, instances, occurrence, occurrences, repetition, repetitions,
  repeats, versions, duplicates, appearances
role=verb repeats=yes: repeat, repeated, repeating, recur+, count+
"""

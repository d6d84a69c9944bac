"""Ways of saying that one word leads to another. `link` is the manner, and `any` leaves the manner open."""

ENTRIES = """
link=sound role=verb: sound+ like/as, sound+ the same as?, sound+ similar/identical/close to?, sound+ alike,
  sounded out, sound+ out, sound+ a lot/bit like, pronounce+ like/as?, pronounced the same way? as?,
  pronounced alike/identically, rhyme+ with?, said, say, says, saying it/them/this/these, spoken, speak, speaking, hear,
  heard, hears, voiced, echoes, read/reading it/them? aloud, read/reading it/them? out loud, mimic+
link=sound role=aspect: no difference in sound/pronunciation, sound alikes, soundalikes, phonetic match, rhyme, rhymes,
  homophone/homophones/homonym/homonyms of/for?, sound alike, soundalike, pronunciation,
  same/similar/identical sound/pronunciation as?, sound, sounds, pun/play/puns/plays on, pun for
link=sound role=adjective: indistinguishable, homophonous, homophonic, phonetic
link=sound role=adverb: phonetically, aloud, out loud, by ear, in speech
link=unlike: sound+ different/differently, pronounced differently, different sound/sounds/pronunciation/pronunciations
link=anagram: made/formed/built/spelled from,
  anagram/anagrams of/for?, anagrammed, rearrange+, unscramble+, scramble+ up?, jumble+ up?, unjumble+,
  shuffle+, reshuffle+, reorder+, mixed up?, mix/mixing up, sort+, untangle+, permute+, permutation, rearrangement,
  right/correct/proper/different/another/new/wrong order/sequence, in order, out of order, same letters, descramble+,
  swap+/move+/switch+ around, arrange+ correctly/properly/differently, muddled up?, reordering, unmix+,
  re arrange+/order+
link=reverse: reverse+, backwards, backward, in? reverse order?, from? right to left, back to front, mirrored, flip+,
  other way round/around, opposite order/direction, reversal, mirror image, from the end
link=remove: lop+/knock+ off, trim+, remove+, removal, drop+, delete+, subtract+, minus, without,
  take/takes/taking/taken away/off/out, omit+, strip+, lose, loses, losing, less, missing, cut/cutting off/out,
  leave/leaving/left out/off, chop+ off, erase+, get/getting rid of, away from, eliminate+, discard+
link=fill: complete+, fill+ in/out?, incomplete, restore+, supply+ the missing, missing letter/letters/vowel, insert+
link=swap: replace+ by/with?, swap+, substitute+, change+, switch+, exchange+
link=join: combine+, combination, join+, together, put/putting/puts together, plus, +, add+, followed by, merge+,
  blend+, concatenate+, attach+, append+, fuse+, in sequence/succession, link+, string/strung together, pair+ with,
  altogether, along/together with, prefix+ with/to, taken together
link=any role=verb: mean, means, meant, meaning, synonym/synonyms of/for?, synonymous with?, another word/name/term for,
  another way of/to saying/say, also? known as, called, short/slang for, abbreviation of/for?, the same as,
  equivalent to, symbol/numeral/sign/emblem/metaphor for, symbol/emblem of, associated with, symbolic of,
  same meaning as?, described/expressed as, in other words
link=any role=verb: give, gives, gave, giving, given, make, makes, made, making, form+, spell+ out?, spelt, yield+,
  produce+, create+, become, becomes, became, becoming, get, gets, got, getting, equal+, =, result+ in,
  lead/leads/leading to, read/reads/reading as?, represent+, stand/stands/standing in? for, suggest+, imply+, indicate+,
  signify+, denote+, symbolize+, symbolise+, evoke+, hint+ at, point+ to, refer+ to, translate+ to/as/into?, turn+ into,
  convey+, cue+, interpret+ as?, understood as, correspond+ to, map+ to, allude+ to, reveal+, leave, leaves, leaving,
  left with, supply+, provide+, contribute+, obtain+, arrive+ at, serve+/act+/work+/function+/double+ as, used as/for,
  express+, in place of, stand in for, substitute+ for, bring/brings to mind, call+ to mind, add+ up to, amount+ to,
  end+ up with, transform+ into/to, decode+ to/as?, encode+, taken as, think of, build, builds, capture+, describe+,
  recall+, representation of, reference to, come/comes out as, remind+ me/us/you of, tell/tells us, act+ out,
  way to show/write, shorthand for, signal+, embody+, connote+, abbreviate+, reduce+ to, shorten+ to, convert+ to/into?,
  morph+ into, substitute for, proxy for, visual for, derive+, render+ as, code for
"""

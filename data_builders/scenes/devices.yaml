# Every device of the scene language. svg.py draws them; all that is said about them is here.
#   says:   two wordings of the visible fact, each completing "X is ..."
#   answer: the probe's answer, then its aliases
#   words:  what the device may be read as
#   twin:   the device that breaks the pun; `plain` removes the device, and `swap` exchanges its two parts
#   roles:  where each part lies, for devices with several parts
#   text:   true if the device rearranges letters, and so takes only text
# A device takes whatever it leaves out from its family.
position:
  family: {ask: "Where is {0} relative to {1}?", hop: spatial, skills: SPR, twin: swap}
  over:
    device: over
    roles: upper, lower
    says: [above, on top of]
    answer: above, over, on top, on top of, on, atop, top, higher, directly above, above it, on top of it
    words: over, on, above, upon, on top of
  under:
    device: under
    roles: lower, upper
    says: [below, underneath]
    answer: below, under, underneath, beneath, bottom, lower, directly below, below it, under it
    words: under, below, beneath
  in:
    device: inside
    roles: inner, outer
    says: [inside, within]
    answer: inside, in, within, in the middle, middle, center, centre, in the center, in the centre, inside it
    words: in, inside, within, into, in the middle of
  around:
    device: around
    roles: outer, central
    says: [repeated around, arranged all around]
    answer: around, surrounding, surrounds it, all around, round, outside, encircling, circling, around it
    words: around, round, about
  between:
    device: between
    roles: middle, outer
    says: [between, in between]
    answer: between, in between, in the middle, middle, center, centre, in the center, between them
    words: between
  before:
    device: beside
    roles: leftmost, rightmost
    says: [to the left of, just before]
    answer: left, to the left, on the left, left of, to the left of, before, in front, ahead, before it
    words: before, by, beside, next to
  after:
    device: beside
    roles: rightmost, leftmost
    says: [to the right of, just after]
    answer: right, to the right, on the right, right of, to the right of, after, following, after it
    words: after
  behind:
    device: behind
    roles: rear, front
    says: [behind, partly hidden behind]
    answer: behind, in back, at the back, back, behind it, hidden behind, in the background
    words: behind

size:
  family: {ask: "How does the marked copy of {0} differ from the other copy?", hop: spatial, skills: FS}
  big:
    says: ["shown twice, with an arrow at the bigger copy", "drawn in two sizes, and the larger one is marked"]
    answer: bigger, big, larger, large, huge, giant, enlarged, it is bigger, it is larger
    words: big, large, great, giant, grand, bigger
    twin: small
  small:
    says: ["shown twice, with an arrow at the smaller copy", "drawn in two sizes, and the smaller one is marked"]
    answer: smaller, small, little, tiny, tinier, mini, shrunk, it is smaller
    words: small, little, tiny, mini, micro
    twin: big
  long:
    says: ["shown twice, with an arrow at the longer copy", "drawn at two lengths, and the longer one is marked"]
    answer: longer, long, wider, wide, stretched, elongated, broader, stretched out, it is longer, it is wider
    words: long, wide, broad, stretch, extended
    twin: short
  short:
    says: ["shown twice, with an arrow at the shorter copy", "drawn at two lengths, and the shorter one is marked"]
    answer: shorter, short, narrower, narrow, squeezed, compressed, condensed, squashed, it is shorter
    words: short, narrow
    twin: long
  tall:
    says: ["shown twice, with an arrow at the taller copy", "drawn at two heights, and the taller one is marked"]
    answer: taller, tall, higher, stretched, stretched vertically, elongated, it is taller
    words: tall, high
    twin: flat
  flat:
    says: ["shown twice, with an arrow at the flatter copy", "drawn at two heights, and the flatter one is marked"]
    answer: flatter, flat, flattened, squashed, squished, shorter, compressed, it is flatter
    words: flat
    twin: tall

weight:
  family: {ask: "How does the marked copy of {0} differ from the other copy?", hop: spatial, skills: FS, text: true}
  bold:
    says: ["shown twice, with an arrow at the thicker copy", "written in two weights, and the bolder one is marked"]
    answer: thicker, thick, bold, bolder, fat, fatter, heavy, heavier, it is bolder, it is thicker
    words: bold, fat, thick, heavy
    twin: thin
  thin:
    says: ["shown twice, with an arrow at the thinner copy", "written in two weights, and the thinner one is marked"]
    answer: thinner, thin, light, lighter, slim, slimmer, skinny, fine, finer, not bold, it is thinner
    words: thin, slim, fine, light, skinny
    twin: bold

growth:
  family: {ask: "What has been done to {0}?", hop: spatial, skills: FS, text: true}
  grow:
    says: [written in letters that get bigger, set in letters that grow from first to last]
    answer: growing, grows, gets bigger, getting bigger, increasing, increasing size, enlarged, letters get bigger
    words: growing, growth, grow, expanding
    twin: shrink
  shrink:
    says: [written in letters that get smaller, set in letters that shrink from first to last]
    answer: shrinking, shrinks, shrunk, gets smaller, getting smaller, decreasing, diminishing, letters get smaller
    words: shrinking, shrink, diminishing
    twin: grow

choice:
  family: {ask: "Which copy of {0} does the arrow point to?", hop: spatial, skills: SPR}
  first:
    says: ["repeated, with an arrow at the first copy", "shown several times, and the first one is marked"]
    answer: first, 1st, first one, first copy, leftmost, left, top, topmost, top one, "1"
    words: first
    twin: last
  second:
    says: ["repeated, with an arrow at the second copy", "shown several times, and the second one is marked"]
    answer: second, 2nd, second one, second copy, second from the left, second from the top, 2
    words: second
    twin: last
  third:
    says: ["repeated, with an arrow at the third copy", "shown several times, and the third one is marked"]
    answer: third, 3rd, third one, third copy, third from the left, third from the top, 3
    words: third
    twin: first
  last:
    says: ["repeated, with an arrow at the last copy", "shown several times, and the final one is marked"]
    answer: last, final, fourth, 4th, last one, last copy, rightmost, right, bottom, bottom one, 4
    words: last, final
    twin: first
  middle:
    says: ["repeated, with an arrow at the middle copy", "shown three times, and the central one is marked"]
    answer: middle, mid, center, centre, central, second, 2nd, middle one, middle copy, 2
    words: middle, mid, center, central
    twin: first
  top:
    says: ["stacked up, with an arrow at the top copy", "repeated in a column, and the highest one is marked"]
    answer: top, topmost, highest, uppermost, upper, first, 1st, top one, top copy
    words: top
    twin: bottom
  bottom:
    says: ["stacked up, with an arrow at the bottom copy", "repeated in a column, and the lowest one is marked"]
    answer: bottom, lowest, bottommost, lower, last, third, 3rd, bottom one, bottom copy
    words: bottom
    twin: top

place:
  family: {ask: "Where in the frame is {0}?", hop: spatial, skills: SPR}
  left:
    says: [at the left side of a frame, pushed to the far left of its frame]
    answer: left, on the left, left side, far left, at the left, left edge, on the left side, middle left
    words: left, west
    twin: right
  right:
    says: [at the right side of a frame, pushed to the far right of its frame]
    answer: right, on the right, right side, far right, at the right, right edge, on the right side, middle right
    words: right, east
    twin: left
  high:
    says: [at the top of a frame, high up in its frame]
    answer: top, high, at the top, high up, up, upper part, top center, top centre, top middle, top edge
    words: high, top, up
    twin: low
  low:
    says: [at the bottom of a frame, low down in its frame]
    answer: bottom, low, at the bottom, low down, down, lower part, bottom center, bottom centre, bottom edge
    words: low, bottom, down
    twin: high
  corner:
    says: [in a corner of a frame, tucked into one corner of its frame]
    answer: corner, in the corner, in a corner, bottom right, lower right, bottom right corner, lower right corner
    words: corner
    twin: plain

pointer:
  family: {ask: "Which part of {0} does the arrow point to?", hop: spatial, skills: "SPR, LWM", text: true}
  start:
    says: [marked by an arrow at its first letter, shown with its beginning pointed out]
    answer: beginning, start, first letter, front, head, first, initial letter
    words: beginning, start, front, head
    twin: end
  centre:
    says: [marked by an arrow at its middle, shown with its centre pointed out]
    answer: middle, center, centre, middle letter, middle letters, heart, mid
    words: middle, center, heart, mid
    twin: start
  end:
    says: [marked by an arrow at its last letter, shown with its end pointed out]
    answer: end, last letter, ending, final letter, tail, last
    words: end, ending, tail
    twin: start

direction:
  family: {ask: "In which direction do the letters of {0} run?", hop: spatial, skills: TO, text: true}
  up:
    says: [written upwards, spelled from bottom to top]
    answer: upwards, up, upward, bottom to top, from bottom to top, bottom up, going up, vertically upwards
    words: up, rising
    twin: down
  down:
    says: [written downwards, spelled from top to bottom]
    answer: downwards, down, downward, top to bottom, from top to bottom, top down, going down, vertically downwards
    words: down
    twin: up
  back:
    says: [written backwards, spelled from right to left]
    answer: backwards, back, backward, right to left, from right to left, reversed, reverse, in reverse, leftwards
    words: back, reverse, backward, backwards, return
    twin: plain
  rise:
    says: [written on a rising slope, spelled diagonally upwards]
    answer: rising, rise, up, upwards, upward, diagonally up, diagonally upwards, ascending, uphill, up and to the right
    words: rise, rising, raise, uphill
    twin: fall
  fall:
    says: [written on a falling slope, spelled diagonally downwards]
    answer: falling, fall, down, downwards, downward, diagonally down, diagonally downwards, descending, downhill
    words: fall, falling, drop, downhill, slide
    twin: rise

rotation:
  family: {ask: "What has been done to {0}?", hop: spatial, skills: TO, twin: plain}
  flip:
    says: [upside down, turned over on its head]
    answer: upside down, turned upside down, flipped, inverted, turned over, rotated, rotated 180 degrees, overturned
    words: upside down, flip, turnover, over, inverted
  side:
    says: [turned on its side, rotated to lie sideways]
    answer: sideways, on its side, turned on its side, turned sideways, rotated, turned, rotated 90 degrees, side
    words: side, sideways, turn
  tilt:
    says: [tilted, leaning to one side]
    answer: tilted, leaning, slanted, rotated, angled, tipped, tilt, at an angle
    words: leaning, tilt, tipping, lean
  mirror:
    says: [shown with its reflection, mirrored]
    answer: mirrored, reflected, mirror, reflection, mirror image, flipped
    words: mirror, reflection

shape:
  family: {ask: "What shape is made with {0}?", hop: spatial, skills: "TO, SPR", twin: plain, text: true}
  round:
    says: [written in a circle, bent round into a ring]
    answer: circle, round, ring, circular, loop, wheel
    words: circle, round, ring, cycle, loop
  wave:
    says: [written in a wave, set along a wavy line]
    answer: wave, wavy, waves, wavy line, sine wave, curve, squiggle
    words: wave
  steps:
    says: [written on steps, set out like a staircase]
    answer: steps, step, stairs, staircase, stairway, stair
    words: step, steps, stairs
  cross:
    says: [written twice in the shape of a cross, set out so that it crosses itself]
    answer: cross, plus, plus sign, crossed, crossing, crossword
    words: cross, crossing, crossed, across
  square:
    says: [written along the four sides of a square, repeated to form a square]
    answer: square, box, rectangle, frame
    words: square, box
  triangle:
    says: [written along the three sides of a triangle, repeated to form a triangle]
    answer: triangle, pyramid, triangular
    words: triangle, pyramid

damage:
  family: {ask: "What has been done to {0}?", hop: spatial, skills: SPR, twin: plain}
  broken:
    says: [broken in two, cracked apart along a jagged line]
    answer: broken, break, cracked, crack, split, broken in two, broken in half, torn, snapped, shattered, fractured
    words: broken, break, breaking, crack, cracked, breaker
  split:
    says: [split into two halves, divided cleanly down the middle]
    answer: split, divided, cut in half, split in half, split in two, halved, separated, cut, sliced, broken
    words: split, divided, splitting, apart
  cut:
    says: [being cut along a dashed line, about to be snipped by scissors]
    answer: cut, being cut, cutting, snipped, cut in half, cut with scissors, sliced, cut through
    words: cut, cutting, cutter

fraction:
  family: {ask: "What has been done to {0}?", hop: spatial, skills: "QMR, AN", twin: plain}
  half:
    says: [only half drawn, shown with one half missing]
    answer: halved, half, cut in half, half missing, half drawn, half erased, half hidden, cut off, only half shown
    words: half, semi

negation:
  family: {ask: "What has been done to {0}?", hop: spatial, skills: AN, twin: plain}
  "no":
    says: [crossed out, struck out in red]
    answer: crossed out, struck out, struck through, cancelled, canceled, crossed off, crossed, x, negated, "no"
    words: no, less, not, free, never, without, non

effect:
  family: {ask: "What has been done to {0}?", hop: spatial, skills: FS, twin: plain}
  fade:
    says: [fading away, drawn fainter and fainter]
    answer: faded, fading, fade, fading away, fading out, faded out, vanishing, disappearing, transparent
    words: fading, fade, vanishing, disappearing, faint
  blur:
    says: [blurred, out of focus]
    answer: blurred, blurry, blur, fuzzy, out of focus, hazy, smudged
    words: blurred, fuzzy, blur
  shadow:
    says: [casting a shadow, drawn with its shadow]
    answer: shadow, shadowed, given a shadow, shadow added, casts a shadow, drop shadow
    words: shadow
  hollow:
    text: true
    skills: FS, AN
    says: [written in hollow letters, drawn as an empty outline]
    answer: hollow, outlined, outline, empty, hollowed out, unfilled, blank
    words: hollow, empty, blank, outline
  spaced:
    text: true
    says: [written with wide spaces, spread far apart]
    answer: spaced out, spaced, space, spread out, spread, spaced apart, separated, gaps, spread apart
    words: space, spaced out, spread, gap, apart
  winged:
    skills: VMCR
    says: [drawn with wings, given a pair of wings]
    answer: given wings, wings, winged, wings added, has wings, flying, fly, flies
    words: flying, fly, flies, flight
  burning:
    skills: VMCR
    says: [on fire, going up in flames]
    answer: set on fire, on fire, burning, burn, burned, burnt, fire, in flames, flames, lit, ablaze
    words: burning, burn, on fire, fire, hot

colour:
  family: {ask: "What colour is {0}?", hop: recognition, skills: FS}
  red: {says: [coloured red, red], answer: "red, crimson, scarlet", words: "red, scarlet", twin: blue}
  blue: {says: [coloured blue, blue], answer: "blue", words: "blue, blues", twin: red}
  green: {says: [coloured green, green], answer: "green", words: "green", twin: purple}
  yellow: {says: [coloured yellow, yellow], answer: "yellow", words: "yellow", twin: blue}
  orange: {says: [coloured orange, orange], answer: "orange", words: "orange", twin: blue}
  pink: {says: [coloured pink, pink], answer: "pink", words: "pink", twin: green}
  purple: {says: [coloured purple, purple], answer: "purple, violet", words: "purple, violet", twin: green}
  brown: {says: [coloured brown, brown], answer: "brown", words: "brown", twin: blue}
  grey: {says: [coloured grey, grey], answer: "grey, gray, silver", words: "grey, gray", twin: red}
  black: {says: [coloured black, black], answer: "black, dark grey, dark gray", words: "black, dark", twin: green}
  white: {says: [coloured white, white], answer: "white", words: "white", twin: green}
  gold: {says: [coloured gold, golden], answer: "gold, golden, yellow", words: "gold, golden", twin: blue}
  silver: {says: [coloured silver, silver], answer: "silver, grey, gray", words: "silver", twin: red}

# These take a second argument or change letters, and have their own sentences in hops.py.
count:
  family: {ask: "How many times does {0} appear?", hop: recognition, skills: QMR}
  times: {}
scramble:
  family: {ask: "What has been done to {0}?", hop: spatial, skills: LWM, twin: plain, text: true}
  scramble:
    says: [out of order, jumbled]
    answer: scrambled, jumbled, mixed up, mixed, shuffled, rearranged, out of order, anagram, anagrammed, reordered
    words: scrambled, mixed, mixed up, mix, shuffle, scramble, jumble, tossed, messy, disorder, twisted, confused
missing:
  family: {ask: "What has been done to {0}?", hop: spatial, skills: "AN, LWM", twin: plain, text: true}
  missing:
    says: [incomplete, missing part of its spelling]
    answer: incomplete, missing, letter missing, letters missing, missing letter, missing letters, letter removed,
      letters removed, unfinished, blanked out
    words: missing, lost, unfinished, endless, incomplete, loss
hidden:
  family: {ask: "What has been done to {0}?", hop: spatial, skills: LWM, twin: plain, text: true}
  hidden:
    says: [hidden in a grid of letters, buried among other letters]
    answer: hidden, hid, hiding, concealed, buried, hidden in a grid, hidden in a word search, highlighted, circled
    words: hidden, buried, hide, search
subtraction:
  family: {hop: linguistic, skills: "LWM, AN"}
  minus: {}
replacement:
  family: {hop: linguistic, skills: LWM}
  swap: {}

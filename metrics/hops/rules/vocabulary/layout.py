"""Where things are and how they look.

`rel` relates a figure to a ground. With `needs=ground` it says nothing unless the ground follows at once, and with
`use=adjective` it may stand before its figure. Every other dimension is a trait of one thing.
"""

ENTRIES = """
rel=above: above, over, atop, on top of?, on the top of, overhead, higher than/up?, up above, over the? top of,
  north of, high above, stacked on/upon, higher up than
rel=above needs=ground: on, upon, onto, spans, overlooks, surmounts, rides, tops, topping, crowns, caps off
rel=below: at the foot/feet of, below, under, underneath, beneath, lower than/down, down below, south of,
  lower down than
rel=below needs=ground: topped by/with, crowned by/with, supports, supporting, holds/holding up, underlies
rel=above place=top use=adjective: top, upper, topmost, uppermost, at/in/near/towards/toward/along the top of?, up top,
  high, high up, highest, raised, elevated, upper half/part/portion, top half/part/portion/row/line/edge
place=top: ceiling, summit, on top, on the top of, higher up?
rel=below place=bottom use=adjective: bottom, lower, lowest, bottommost, low, low down, down low,
  at/in/on/near/towards/toward/along the bottom/base/foot of?, lower half/part/portion,
  bottom half/part/portion/row/line/edge
rel=inside: inside of?, within, enclosed/surrounded/framed/encased/encircled/bordered/bounded/ringed by/in/within/with,
  enclosed/contained/nested/embedded/inserted/trapped/wrapped/tucked/housed/buried/nestled/held/boxed in/inside/within,
  contained/wrapped/enveloped/circled/outlined/boxed by, inserted/dropped/slotted/wedged/embedded into, enclosed,
  nested, embedded, inserted, amid, amidst, among, hidden/hiding/hides/concealed in/inside/within/among, in the midst of
rel=inside needs=ground: in, into, interrupts, interrupting, splits, splitting
rel=inside place=centre: in/at/into the middle/center/centre/heart of, centered/centred in/within/inside
rel=around: around, surround+, enclose, encloses, enclosing, encircle+, encase+, contain+, wrap+ around?, envelop+,
  all around, on all sides of, round about
rel=around needs=ground: frames, framing, holds, holding, houses, housing, round, circles, circling, borders, hides,
  conceals, interrupted/split/broken/divided/separated up? by, filled with, outlines
rel=between: between, in between, sandwiched between/by?, flanked by, bracketed by, betwixt, wedged between
rel=between needs=ground: separates, separating, divides
rel=flanking: flank+, on either/each side of?, on both sides of?, sandwiches, sandwiching, bracket+, at either/each end
rel=flanking needs=ground: separated by
rel=outside: outside of?, beyond, out of, exterior to, escape+, away from
rel=left: to/on/at? the? left hand? side? of, to/on its/their left, before, precede, precedes, preceding, followed by,
  ahead of, prior to, comes/come/coming first
rel=left needs=ground: then, and then, plus, +, leads, then comes
rel=right: to/on/at? the? right hand? side? of, to/on its/their right, after, follow, follows, preceded by, afterwards,
  comes/come/coming second/last/next
rel=right needs=ground: on/at/to/onto the end of, following, trails, trailing
rel=left place=left use=adjective: left, leftmost, left hand? side/edge/margin, left hand,
  to/on/at/towards the far? left hand? side/edge/margin?
rel=right place=right use=adjective: right, rightmost, right hand? side/edge/margin, right hand,
  to/on/at/towards the far? right hand? side/edge/margin?
place=bottom: floor, base
place=left: to/on/at? the? left hand? side? of
place=right: to/on/at? the? right hand? side? of
rel=left use=adjective role=adjective: first
rel=right use=adjective role=adjective: second, last
rel=above: right above/over/atop, right on top of
rel=below: right below/under/underneath/beneath
rel=inside: right inside/within, right in the middle/center/centre of
rel=left: right before
rel=right: right after
rel=between: right between
rel=beside: right? beside, right? next to, alongside, adjacent to?, side by side, near, close to, neighbours, neighbors,
  by the side of
rel=behind: behind, in back of, hidden/covered/obscured/overlapped by, at the back of
rel=front: in front of?, covers, covering, overlaps, overlapping, obscures, obscuring, superimposed on/over
rel=behind use=adjective: in the background, at/in the back/rear
rel=front use=adjective: in the foreground, at/in the front
rel=through: through, across, crosses, crossing, intersect+, cut/cuts/cutting through/across
rel=apart: far away? from, far apart, distant from, a long way from, apart from each other
rel=inside place=centre: in/at/through the/its/their middle/center/centre/midst/heart
place=centre: middle, center, centre, centered, centred, central, centrally, dead center/centre, midway
place=corner: corner, corners, cornered
place=edge: edge, edges, margin, rim, periphery

size=big: dwarfs, supersized, sizeable, sizable, greater, bulky, humongous, twice the size, zoomed in, big, bigger,
  biggest, large, larger, largest, huge, giant, gigantic, enormous, massive, oversized, oversize, immense, colossal,
  enlarged, jumbo, blown/scaled up, magnified, outsized, mammoth, great, grand, vast, towering, hefty,
  fill+ the whole/entire? image/picture/frame/page/canvas/space/screen, fill+ most/all of, dominate+, over sized,
  take/takes/taking up most/all of?, take/takes/taking up the whole/entire, occupy+ most/all of,
  occupy+ the whole/entire
size=small: dwarfed, reduced, half the size, compact, lesser, small, smaller, smallest, tiny, tinier, little, miniature,
  minuscule, miniscule, minute, mini, microscopic, undersized, teeny, wee, petite, diminutive, shrunk, shrunken,
  scaled/shrunk down, a little word/text, itty bitty
size=ordinary: normal/ordinary/regular/average/standard/medium size/sized
trend=growing: each successive/next? letter is bigger/larger, ascending size/sizes, grow, grows, growing, grew,
  increase+, expand+, swell+, get/gets/getting/become/becomes/becoming bigger/larger/taller,
  grow/grows/growing bigger/larger/taller, start+/begin/begins out? small/tiny, bigger and bigger, larger and larger,
  small/smaller/smallest/tiny to big/large/bigger/larger/largest/huge, bigger/larger than the last/previous/one
trend=shrinking: each successive/next? letter is a? bit? smaller, descending size/sizes, shrink, shrinks, shrinking,
  decrease+, diminish+, dwindle+, taper+, smaller and smaller, start+/begin/begins out? big/large,
  get/gets/getting/become/becomes/becoming/grow/grows/growing smaller/tinier,
  big/large/bigger/larger/largest/huge to small/smaller/smallest/tiny, smaller than the last/previous/one
build=tall: tall, taller, stretch+ vertically/upward/upwards/tall, vertically stretched/elongated, lanky
build=wide: wide, wider, broad, widened, stretch+ out? horizontally/sideways/wide, horizontally stretched/elongated
build=long: long, longer, elongated, stretch+ out?, extended, lengthened, drawn out
build=short: short, shorter, squat, stubby, flat, flattened, squashed
build=narrow: narrow, narrower, condensed, compressed, squeezed, squished, cramped, crammed, packed, crowded, tight
build=spaced: far/wide apart, of space between, space/spaces/gaps between, spacing, spaced out/apart, widely spaced,
  spread out/apart?, wide/large/big gaps/spaces/spacing, spaced widely
weight=bold: bold, bolded, boldface, bolder, thick, thicker, heavy, heavier, fat, chunky
weight=thin: thin, thinner, skinny, slim, slender, hairline, lightweight, fine
clarity=faint: dissolve+, lose/loses/losing opacity/color/colour/intensity, see through, evaporate+, melt+ away,
  lighter and lighter, invisible, faint, fainter, fade+ out/away?, pale, paler, washed out, dim, ghostly,
  barely visible, disappear+, vanish+, transparent, translucent, light, lighter
clarity=blurred: smeared, indistinct, soft focus, misty, defocused, not sharp, blur+, blurry, fuzzy, out of focus, hazy,
  smudged, unfocused, foggy
clarity=sharp: sharp, crisp, in focus
slant=italic: italic, italics, italicized, italicised
role=adjective: light/pale/dark/bright/deep/vivid colored/coloured, bright, dark, deep, vivid

colour=red: light/pale? red, crimson, scarlet, ruby, reddish, maroon
colour=blue: light/pale/sky/navy? blue, navy, azure, bluish, cobalt, cyan
colour=green: light/pale/lime? green, emerald, greenish
colour=yellow: light/pale? yellow, yellowish
colour=gold: gold, golden
colour=orange: light/pale? orange, amber
colour=purple: light/pale? purple, violet, lavender, lilac
colour=pink: light/pale/hot? pink, magenta, rosy, pinkish
colour=brown: light/pale? brown, brownish, tan
colour=black: black, jet black
colour=white: white
colour=grey: light/pale? grey/gray, greyish, grayish
colour=silver: silver, silvery

turn=inverted: upside down, upsidedown, inverted, on its/their head/heads, topsy turvy, wrong way/side up, overturned,
  upended, upturned, rotate+/turn+/flip+ by/through? 180 degrees?, 180 degrees/degree rotation?, turn+/flip+ over,
  flip+ vertically, vertically flipped, flip+/turn+/rotate+ upside down, half a? turn, bottom side up
turn=backwards: from the end,
  backwards, backward, reversed, in? reverse order?, from? right to left, back to front, reversal,
  wrong/other way round/around, opposite order/direction, from? last letter? to the? first, from? end to start/beginning
turn=mirrored: mirrored, mirror image/writing/reflection, reflected, reflection, in a mirror, flip+ horizontally,
  horizontally flipped, flip+/mirror+ from? left to right
turn=flipped: flipped, flip, flips, flipping
turn=rotated: rotate+, rotation
turn=sideways: sideways, on its/their side/sides, rotate+/turn+ by/through? 90/ninety degrees?, 90 degrees/degree,
  quarter turn, tipped over, rotate+/turn+ sideways
turn=tilted: tilt+, slant+, diagonal, diagonally, at/on an angle, on a slant/slope, angled, lean+, slope+, askew,
  skewed, crooked, lopsided, inclined, oblique, 45 degrees/degree
turn=down: start+/begin/begins at/from the top, lower than the last/previous/one, plunge+, decline+, tumble+, down,
  downward, downwards, from? the? top to the? bottom, from? the? top down/downward/downwards, descend+, fall, falls,
  falling, drop, drops, dropping, downhill, sink, sinks, sinking, from? the? top down to the? bottom,
  from? the? top/upper left down? to the? bottom/lower right
turn=up: start+/begin/begins at/from the bottom, higher than the last/previous/one, soar+, skyward, up, upward, upwards,
  from? the? bottom to the? top, from? the? bottom up/upward/upwards, ascend+, rise, rises, rising, climb+, uphill,
  from? the? bottom up to the? top, from? the? bottom/lower left up? to the? top/upper right
turn=vertical: vertical, vertically, in a single? column, stacked
turn=horizontal: horizontal, horizontally
turn=level: from? left to right, upright, right way/side up, forwards, forward, in a straight line,
  right way round/around
order=scrambled: switch+/swap+/move+ around, swapped, transposed, misordered, in a jumble, shaken up, scramble+ up?,
  jumble+ up?, mixed up?, shuffle+, out of order/sequence/place, wrong order/sequence, disordered, in disarray/disorder,
  muddled up?, random/incorrect order, randomly, rearranged, reordered, disarranged, messed up, garbled, scattered,
  permuted, anagram, anagrammed, different order, mix up, all over the place, tossed
order=ordered: in order/sequence, right/correct/proper/normal/usual order/sequence, correctly, ordered, properly
whole=broken: come/comes/came/coming/fall+/fallen apart, two halves/pieces, snip+, scissors, bisected, cleaved, fissure,
  smashed, tear, rift, broken up/apart?, break, breaks, breaking, split up/apart?, splits, splitting, crack+, fracture+,
  shatter+, snapped, torn, ripped, cut/sliced/chopped/split/broken/divided/torn in/into half/two/pieces/halves, divided,
  sliced, severed, fragmented, in two pieces/halves/parts, in pieces, pulled apart, gap, separated, cut, chopped
whole=half: only half, half of, halved, cut off/short, cropped, truncated, incomplete, unfinished, clipped,
  only the top/bottom/upper/lower/left/right/first half, half is missing/hidden/visible/shown/erased
whole=intact: undamaged, intact, unbroken, in one piece, complete, in full
mark=crossed: cross+ out/off/through, struck out/through/off?, strike/strikes/striking out/through, strikethrough,
  scratched/scored/xed/ruled out, slashed, cancelled, canceled,
  line/lines/slash/stroke/bar/x/cross drawn/running/runs? through, red/an x mark?, x mark, red cross,
  cross drawn? over/across/on, prohibition/ban/forbidden sign/symbol, red line/lines/slash/strike,
  cross+/strike/strikes/striking it/them/something/things out/off, crossing, crossed, the cross,
  line drawn/running/runs? across
mark=underlined: underline+, underscore+, line/bar/rule drawn/running/runs? under/beneath/below/underneath
mark=circled: circled, ringed, circle/ring/oval/loop drawn? around/round
mark=highlighted marker=yes: highlight+, marked, emphasized, emphasised, single+/pick+ out, pointed at/to/out, selected,
  chosen, flagged, arrowed, targeted
marker=yes role=vague: arrow, arrows, pointer
marker=yes: point+ to/at/towards/toward/out?, aim+ at?, indicate+, marks, marking, selects, targets, picks, directed at,
  circled, draw/draws/drawing attention to
pick=first: first, 1st, initial, beginning, start, opening, front, leading, starting
pick=second: second, 2nd, the second one/word
pick=first: the first one/word
pick=third: third, 3rd
pick=fourth: fourth, 4th
pick=last: last, final, end, ending, tail, closing
effect=shadow: shadow, shadows, shadowed, drop shadow
effect=hollow: not filled in?, only the? outline/outlines, outline/outlined letters/text/font, hollow, hollowed out?,
  unfilled, outline only, only in? outline/outlined/outlines, no fill, in outline
effect=winged: wing, wings, winged
effect=burning: on fire, burn+, burnt, ablaze, aflame, alight, flame+, blazing, fiery, up in flames
effect=hidden: hidden, hiding, hides, concealed, buried, camouflaged, word search, grid of letters, letter grid,
  hidden/hiding/hides/concealed/buried in/inside/within/among
path=circle: in a circle/ring/loop, circular, circularly, form+ a circle/ring/loop, around in a circle, ring shaped,
  in the shape of a circle/ring
path=cross: in a cross/plus, form+/make/makes/making a cross/plus, shape of a cross/plus, cross/plus shape/shaped,
  cross+/intersect+ itself, cross+/intersect+ each other, like a crossword, intersect+, crisscross+
path=square: in a square, sides/edges/perimeter of a square, form+/make/makes/making/trace+ a square/box/rectangle,
  shape of a square/box/rectangle, square shape/shaped
path=triangle: triangle, triangular, pyramid
path=wave: wavy, wave, waves, undulate+, ripple+, wiggly, squiggly, up and down, rise/rises and fall/falls
path=arch: arch, arched, arching, arches, arc, curved, curve, curves, curving, bent, bend, bends, bowed
path=steps: staircase, stairs, stair, stepped, like steps, stepwise
path=spiral: spiral+, coil+, swirl+
path=zigzag: zigzag, zig zag, zigzagging, jagged
lack=yes: missing, absent, omit+, lack+, left out/off, leave/leaves/leaving out/off, dropped, removed, deleted, erased,
  gone, lost, loses, taken away/out/off, blanked out?, left blank, minus, skipped, a blank space?, an underscore
"""

OPPOSITE_RELATIONS = {
    "above": "below", "below": "above", "inside": "around", "around": "inside", "left": "right", "right": "left",
    "between": "flanking", "flanking": "between", "behind": "front", "front": "behind",
    "beside": "beside", "apart": "apart", "outside": "outside", "through": "through",
}  # fmt: skip

# A stated relation or trait, and the required ones that it bears out beside itself.
IMPLIES = {
    "between": {"inside"}, "inside": {"between"}, "flanking": {"around"}, "around": {"flanking"},
    "left": {"beside"}, "right": {"beside"}, "front": {"left"}, "behind": {"right"},
    "backwards": {"mirrored", "flipped"}, "mirrored": {"backwards", "flipped"}, "inverted": {"flipped", "rotated"},
    "flipped": {"inverted", "mirrored", "backwards"}, "rotated": {"tilted", "sideways"},
    "sideways": {"rotated"}, "tilted": {"rotated"}, "down": {"vertical"}, "up": {"vertical"},
    "wide": {"long", "spaced"}, "long": {"wide", "tall"}, "spaced": {"wide", "long"}, "tall": {"long"},
    "gold": {"yellow"}, "yellow": {"gold"}, "silver": {"grey"}, "grey": {"silver"},
    "corner": {"edge"}, "circled": {"highlighted"}, "underlined": {"highlighted"},
}  # fmt: skip

# Traits that cannot both hold. Two colours or two counts never can.
CLASHES = (
    {"big", "small", "ordinary"}, {"growing", "shrinking"}, {"tall", "short"}, {"long", "short"}, {"wide", "narrow"},
    {"spaced", "narrow"}, {"long", "narrow"}, {"bold", "thin"}, {"blurred", "sharp"}, {"faint", "sharp"},
    {"top", "bottom"}, {"left", "right"}, {"corner", "centre"}, {"edge", "centre"}, {"up", "down"},
    {"inverted", "backwards", "sideways", "level"}, {"inverted", "mirrored", "sideways", "level"}, {"tilted", "level"},
    {"up", "level"}, {"down", "level"}, {"vertical", "level"}, {"up", "horizontal"}, {"down", "horizontal"},
    {"vertical", "horizontal"}, {"sideways", "horizontal"}, {"tilted", "horizontal"},
    {"scrambled", "ordered"}, {"broken", "intact"},
    {"half", "intact"}, {"crossed", "underlined", "circled"},
    {"circle", "wave", "steps", "spiral", "cross", "square", "triangle"},
)  # fmt: skip

TRAITS = (
    "count", "trend", "turn", "order", "whole", "mark", "path", "size", "build", "clarity", "colour", "weight", "slant",
    "effect", "lack", "place",
)  # fmt: skip
"""The dimensions of traits. A phrase in several is read by the first."""

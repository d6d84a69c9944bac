"""Names that a fair reader takes for the same pictured thing. A hop's own aliases add to them."""

from __future__ import annotations

from functools import cache

_GROUPS = """
box square rectangle frame border rectangular_outline square_outline cube, box crate carton package parcel,
circle ring oval loop disc ellipse, line bar rule stroke, tile block, arrow pointer, cross x_mark,
bee honeybee bumblebee, dog puppy hound pup doggy, cat kitten kitty feline, rabbit bunny hare, pig hog piglet swine,
cow cattle calf, bull ox, horse pony stallion mare, sheep lamb ewe, chicken hen, rooster cockerel, chick baby_bird,
mouse rat rodent, frog toad, turtle tortoise, snake serpent, monkey ape chimp chimpanzee, deer stag doe reindeer buck,
crocodile alligator, ladybug ladybird lady_beetle, bird songbird sparrow, dove pigeon, duck mallard duckling,
fish goldfish, bear teddy grizzly, eye eyeball, foot footprint, hand palm, mouth lip, tooth molar,
man guy gentleman male,
woman lady female, person man woman human,
baby infant, child kid, boy lad, king monarch, ghost spirit phantom spook, skull skeleton,
car automobile sedan auto, truck lorry, plane airplane aeroplane aircraft jet, boat ship sailboat vessel yacht,
bicycle bike cycle, train locomotive, rocket spaceship spacecraft, taxi cab, bus coach,
house home cottage, castle fortress palace, shop store, road street highway, door doorway, tent tepee,
sun sunshine, moon crescent, rain raindrop rainfall rain_cloud, snow snowflake, fire flame blaze, wind breeze gust,
lightning thunderbolt bolt, water droplet drop, wave sea ocean, earth globe world, mountain peak hill,
rock stone boulder, flower blossom bloom daisy, tree oak, pine evergreen fir conifer, leaf foliage, wood log timber,
seedling sprout, mushroom toadstool, shell seashell, web cobweb spiderweb,
cup mug teacup, glass tumbler, pan skillet frying_pan, pot saucepan, can tin, plate dish, bread loaf, corn maize,
candy sweet, cookie biscuit, burger hamburger cheeseburger, donut doughnut, pepper chili chilli, nut peanut,
eggplant aubergine, meat steak, cake gateau, hat cap, shoe sneaker trainer, shirt tee tshirt, pants trousers jeans,
coat jacket, tie necktie, bag handbag purse, glasses spectacles eyeglasses, dress gown frock, crown tiara,
clock timepiece, watch wristwatch, phone telephone smartphone cellphone, television tv, computer laptop pc,
bulb lightbulb lamp, torch flashlight, lock padlock, saw handsaw, axe ax hatchet, hammer mallet, wrench spanner,
knife blade dagger, scissors shears, pin pushpin thumbtack tack, bucket pail, bin trash_can wastebasket garbage_can,
envelope mail, book novel, paper sheet, gift present, money cash banknote, diamond gem gemstone jewel, trophy cup,
chair seat, sofa couch, bath bathtub tub, flag banner, bow ribbon, brush paintbrush, rope cord, shovel spade,
case briefcase suitcase, tick check checkmark check_mark, heart love_heart, note musical_note
"""

_SIGNS = {
    "?": ("question mark",), "!": ("exclamation mark", "exclamation point"), "&": ("ampersand",),
    "$": ("dollar sign", "dollar symbol"), "£": ("pound sign", "pound symbol"), "€": ("euro sign", "euro symbol"),
    "¢": ("cent sign", "cent symbol"), "%": ("percent sign", "percent symbol", "percentage sign"),
    "@": ("at sign", "at symbol"), "#": ("hash", "hashtag", "number sign"), "=": ("equals sign", "equal sign"),
    "+": ("plus sign",), "√": ("radical", "square root sign", "square root symbol"), "π": ("pi",),
    "∞": ("infinity sign", "infinity symbol"), "÷": ("division sign",),
}  # fmt: skip
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def spoken_names(sign: str) -> tuple[str, ...]:
    return next(((name,) for number, name in enumerate(_NUMBERS) if sign == str(number)), _SIGNS.get(sign, ()))


@cache
def _index() -> dict[str, frozenset[str]]:
    index: dict[str, frozenset[str]] = {}
    for group in _GROUPS.split(","):
        names = frozenset(name.replace("_", " ") for name in group.split())
        for name in names:
            index[name] = index.get(name, frozenset()) | names
    return index


def other_names(thing: str) -> frozenset[str]:
    return _index().get(thing, frozenset())

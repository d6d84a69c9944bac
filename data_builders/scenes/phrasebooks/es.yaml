# The labels of Spanish puns. en.yaml explains the keys that it shares. A scene can use the devices and pictures that
# are listed here. Facts are worded so that they need not agree with their subject's gender.
prompts:
  - ¿Qué palabra o expresión en español representa esta imagen?
  - Esta imagen es un jeroglífico en español. ¿Cuál es su solución?
  - ¿Qué palabra o dicho del español se esconde en este juego visual?
numbers: [cero, uno, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez, once, doce]
count_words: {2: [doble, par, bi], 3: [triple, tri]}
fillers: el la los las un una
homophones: ca ka, ve be, baca vaca, vota bota
# Regular expressions, and what a finished sentence has in their place.
contractions: {"de el ": "del ", "a el ": "al "}
# For the English words of devices.yaml's `roles`, and for the others that tell parts apart.
terms:
  {leftmost: izquierdo, rightmost: derecho, middle: central, central: central, upper: superior, lower: inferior,
   inner: interior, outer: exterior, rear: trasero, front: delantero, first: primero, second: segundo, third: tercero,
   fourth: cuarto, text: texto, arrow: flecha, scissors: tijeras, wings: alas, flames: llamas, repeats: repeticiones,
   the red letters: letras rojas}
# Other replies that fairly say what a text is.
symbols: {"π": "pi, número pi", "×": "por, x, signo de multiplicar, aspa, equis", "1000": mil, "1 2 3": "123"}

sentences:
  sentence: "{text}."
  comma: ", "
  listing: "{first} y {last}"
  quoted: "«{text}»"
  openers: ["Primero, ", "Luego, ", "Después, ", "Además, "]
  closer: "Por tanto, {text}"

  name_picture: "el dibujo de {thing}"
  name_symbol: "el símbolo «{text}»"
  name_number: "el número {text}"
  name_letter: "la letra {text}"
  name_word: "el texto {text}"
  name_text: "el texto {text}"
  name_group: "el grupo con {parts}"
  name_copies: "dos copias de {part}"
  unnamed_text: "el texto{where}"
  unnamed_picture: "el dibujo{where}"
  unnamed_parts: [un elemento, el otro]
  where: " {role}{inner}"
  aside: ", omitiendo {things}"
  aside_in_picture: ", omitiendo {things}"
  often: "{number} veces"
  twice: dos veces

  caption_picture: "un dibujo de {thing}"
  caption_plus: ", un signo más, "
  caption_row: "una fila con {parts}"
  caption_placed: ["{part} {fact} {other}", "{part}, que {fact} {other}"]
  caption_treated: ["{part} {fact}", "{part} (que {fact})"]
  caption_times: "aparece {often}"
  caption_minus: "lleva debajo un signo menos y {old}"
  caption_swap: "lleva debajo una flecha de {old} a {new}"

  ask_picture: ["¿Qué muestra el dibujo{where}{aside}?", "Nombra el icono{where}."]
  tell_picture: ["hay un dibujo de {thing}", "vemos {thing}"]
  ask_text: ["¿Qué dice el texto{where}{aside}?", "Transcribe el escrito{where}."]
  tell_text: ["aparece {name}", "se lee {name}"]

  tell_device: "{part} {fact}"
  tell_placed: "{part} {fact} {other}"
  tell_times: ["{part} aparece {often}", "hay {number} copias de {part}"]
  count_answers: ["{number}", "{count}", "{often}", "{count} veces"]
  clue: "la pista «{state}»"
  clue_count: "la cantidad {state}"
  ask_clue: ["{fact} ¿Qué palabra añade eso a la respuesta?", "¿Qué palabra añade el diseño?"]
  tell_clue: ["aquí {clue} equivale a «{word}»", "{clue} se lee «{word}»"]

  ask_meaning: ["¿Qué palabra representa aquí {source}?", "¿Qué palabra representa aquí {unnamed}?"]
  tell_meaning: ["{source} representa «{word}»", "{source} es una forma de mostrar «{word}»"]
  hint_meaning: "{source} representa otra cosa"
  ask_sound: ["Al pronunciar «{source}», ¿qué otra palabra o sílaba suena igual?", "Reescribe «{source}» como suena."]
  tell_sound: ["al pronunciarse, «{source}» suena como «{word}»", "«{source}» se oye igual que «{word}»"]
  hint_sound: "importa cómo suena «{source}», no cómo se escribe"
  ask_change: ["¿En qué se convierte «{source}» con el cambio escrito debajo?", "Aplica el cambio a «{source}»."]
  tell_minus: ["al quitar {old} a «{source}» queda «{word}»", "sin {old}, «{source}» se convierte en «{word}»"]
  hint_minus: "hay que quitar {old} a «{source}»"
  tell_swap:
    - al cambiar {old} por {new} en «{source}» queda «{word}»
    - con {new} en lugar de {old}, «{source}» se convierte en «{word}»
  hint_swap: "hay que cambiar {old} por {new} en «{source}»"
  hint: un elemento no significa lo que parece
  hint_last: mira otra vez

  ask_answer: ["Con todas las pistas juntas, ¿qué palabra o expresión representa la imagen?", Resuelve el jeroglífico.]
  tell_idiom: ["tomada al pie de la letra, la escena representa «{answer}»", "es un dibujo literal de «{answer}»"]
  tell_pieces: ["al unirse, {pieces} dan «{answer}»", "leer {sum} lleva a la respuesta, «{answer}»"]
  tell_piece: ["{pieces} da «{answer}»", "leer {sum} lleva a la respuesta, «{answer}»"]

# In the form of devices.yaml. `says` completes "X ...", and may have one wording.
devices:
  position:
    family: {ask: "¿Dónde está {0} respecto a {1}?"}
    over: {says: [está encima de, queda sobre], answer: "encima, sobre, arriba, por encima", words: sobre}
    under: {says: [está debajo de, queda bajo], answer: "debajo, bajo, abajo, por debajo", words: bajo}
    in: {says: [está dentro de, queda en el interior de], answer: "dentro, en, adentro, en el interior, en el centro, en medio", words: en}
    between: {says: [está entre, queda entre], answer: "entre, en medio, en el medio, en el centro, entre ambos", words: entre}
    behind: {says: [está detrás de, asoma por detrás de], answer: "detrás, atrás, detrás de, tras, por detrás", words: "detrás de, tras"}
  size:
    family: {ask: "¿En qué se distingue la copia señalada de {0}?"}
    big:
      says: ["aparece dos veces, con una flecha en la copia mayor", tiene dos tamaños y se señala el mayor]
      answer: más grande, grande, gran, mayor, es más grande, es mayor
      words: gran, grande
    small:
      says: ["aparece dos veces, con una flecha en la copia menor", tiene dos tamaños y se señala el menor]
      answer: más pequeña, más pequeño, pequeña, pequeño, chica, chico, menor, es más pequeña
      words: pequeño, chico, mini
  place:
    family: {ask: "¿En qué parte del marco está {0}?"}
    high: {says: [está en la parte superior de un marco], answer: "arriba, alto, alta, en lo alto, parte superior, en la parte superior", words: "alto, alta, arriba"}
    low: {says: [está en la parte inferior de un marco], answer: "abajo, bajo, baja, parte inferior, en la parte inferior", words: "bajo, baja, abajo"}
  rotation:
    family: {ask: "¿Qué se ha hecho con {0}?"}
    flip: {says: [está cabeza abajo], answer: "al revés, cabeza abajo, boca abajo, invertido, volteado, girado, patas arriba", words: al revés}
  damage:
    family: {ask: "¿Qué se ha hecho con {0}?"}
    broken: {says: [se ha partido en dos], answer: "roto, rota, romper, romperlo, partido, partirlo, quebrado, agrietado, partido en dos", words: "roto, rota, rompe"}
    cut: {says: [tiene unas tijeras y una línea de puntos], answer: "cortar, cortado, cortarlo, corte, se corta, recortar, cortar con tijeras", words: "corta, corte"}
  fraction:
    family: {ask: "¿Qué se ha hecho con {0}?"}
    half: {says: [aparece solo hasta la mitad], answer: "mitad, medio, media, a la mitad, por la mitad, falta la mitad, borrar la mitad, cortado por la mitad", words: "medio, media"}
  negation:
    family: {ask: "¿Qué se ha hecho con {0}?"}
    "no": {says: [tiene un tachón rojo], answer: "tachado, tachada, tachar, tacharlo, se ha tachado, una cruz, anulado", words: "sin, no"}
  colour:
    family: {ask: "¿De qué color es {0}?"}
    red: {says: [es de color rojo], answer: "rojo, roja, rojos", words: "rojo, roja"}
    blue: {says: [es de color azul], answer: azul, words: azul}
    green: {says: [es de color verde], answer: verde, words: verde}
    pink: {says: [es de color rosa], answer: "rosa, rosado, rosada", words: rosa}
    purple: {says: [es de color morado], answer: "morado, morada, violeta, púrpura, lila", words: "morado, morada"}
    black: {says: [es de color negro], answer: "negro, negra, gris oscuro", words: "negro, negra"}
    white: {says: [es de color blanco], answer: "blanco, blanca", words: "blanco, blanca"}
    gold: {says: [es de color dorado], answer: "dorado, dorada, oro, amarillo", words: "oro, dorado"}
    silver: {says: [es de color plateado], answer: "plateado, plateada, plata, gris", words: plata}
  count:
    family: {ask: "¿Cuántas veces aparece {0}?"}
    times: {}
  subtraction: {minus: {}}
  replacement: {swap: {}}

# A picture's name in scenes, then its names here. Sentences use the first, with its (article). It is read as the
# first, or as the one that has a *. A probe accepts them all.
icons:
  axe: (un) hacha
  battery: (una) pila, batería
  bear: (un) oso, cara de oso
  bed: (una) cama
  bird: (un) pájaro, ave, pajarito
  boot: (una) bota, zapato
  bread: pan, pan de molde, barra de pan
  can: (una) lata, lata de conservas, lata de tomate
  candle: (una) vela
  cat: (un) gato, gatos, gatito
  cloud: (una) nube
  cow: (una) vaca
  die: (un) dado
  dog: (un) perro, perrito
  ear: (una) oreja, oído
  envelope: (un) sobre, carta
  eye: (un) ojo
  face: (una) cara, carita, rostro, emoji, cara neutral
  fairy: (un) hada
  fire: fuego, llama
  fly: (una) mosca
  foot: (un) pie, pies
  hand: (una) mano, palma
  hare: (una) liebre, conejo
  honey: miel, tarro de miel
  house: (una) casa
  leaf: (una) hoja, hoja de arce
  letter: (una) carta, sobre
  lion: (un) león
  lock: (un) candado
  man: (un) hombre, persona, señor, cara de hombre
  monkey: (un) mono
  motorcycle: (una) moto, motocicleta
  mouth: (una) boca, labios
  nest: (un) nido, nido con huevos
  pine: (un) pino, abeto, árbol
  prince: (un) príncipe, rey
  rain: lluvia, nube con lluvia, nube de lluvia
  rat: (una) rata, ratón
  salt: sal, salero
  sea: (el) mar, ola
  sheep: (una) oveja
  skate: (un) patín, patín de hielo
  sun: (un) sol
  sword: (una) espada, daga, puñal
  tangerine: (una) naranja, mandarina
  tea: té, taza de té, té verde, taza
  tooth: (un) diente, muela
  wall: (una) pared, muro, ladrillos, ladrillo
  water: agua, gota, gota de agua
  wave: (una) ola, mar
  wine: vino, copa de vino, copa

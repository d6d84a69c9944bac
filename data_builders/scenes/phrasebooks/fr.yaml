# The labels of French puns. en.yaml and es.yaml explain the keys.
prompts:
  - Quel mot ou quelle expression en français cette image représente-t-elle ?
  - Cette image est un rébus en français. Quelle est sa solution ?
  - Quel mot ou quelle expression de la langue française se cache dans ce jeu visuel ?
numbers: [zéro, un, deux, trois, quatre, cinq, six, sept, huit, neuf, dix, onze, douze]
count_words: {2: [double, paire, bi], 3: [triple, tri]}
fillers: le la les un une
homophones: ci si six, vers vert verre ver, pin pain peint, coup coût cou, pois poix poids, ni nie nid
contractions:
  {"de de l'": "d'", "de (du|des|de la) ": "de ", "de le ": "du ", "à le ": "au ", "de (une?) ": "d'\\1 "}
terms:
  {leftmost: à gauche, rightmost: à droite, middle: au milieu, central: au centre, upper: en haut, lower: en bas,
   inner: intérieur, outer: extérieur, first: en première position, second: en deuxième position,
   third: en troisième position, fourth: en quatrième position, text: texte, arrow: flèche, scissors: ciseaux,
   wings: ailes, flames: flammes, repeats: répétitions, the red letters: lettres rouges}
symbols: {"π": "pi, nombre pi", "13": treize, "?": "point d'interrogation", "→": "flèche, flèche vers la droite"}

sentences:
  sentence: "{text}."
  comma: ", "
  listing: "{first} et {last}"
  quoted: "« {text} »"
  openers: ["D'abord, ", "Ensuite, ", "Puis, ", "De plus, "]
  closer: "Donc, {text}"

  name_picture: "le dessin de {thing}"
  name_symbol: "le symbole « {text} »"
  name_number: "le nombre {text}"
  name_letter: "la lettre {text}"
  name_word: "le texte {text}"
  name_text: "le texte {text}"
  name_group: "le groupe avec {parts}"
  name_copies: "deux exemplaires de {part}"
  unnamed_text: "le texte{where}"
  unnamed_picture: "le dessin{where}"
  unnamed_parts: [cet élément, "l'autre"]
  where: " {role}{inner}"
  aside: " ({things} à part)"
  aside_in_picture: " ({things} à part)"
  often: "{number} fois"
  twice: deux fois

  caption_picture: "un dessin de {thing}"
  caption_plus: ", un signe plus, puis "
  caption_row: "une rangée avec {parts}"
  caption_placed: ["{part} {fact} {other}", "{part}, qui {fact} {other}"]
  caption_treated: ["{part} {fact}", "{part} (qui {fact})"]
  caption_times: "apparaît {often}"
  caption_minus: "porte un signe moins et {old}"
  caption_swap: "porte une flèche de {old} vers {new}"

  ask_picture: ["Que montre le dessin{where}{aside} ?", "Nomme l'icône{where}."]
  tell_picture: ["il y a un dessin de {thing}", "on voit {thing}"]
  ask_text: ["Que dit le texte{where}{aside} ?", "Recopie l'inscription{where}."]
  tell_text: ["on voit {name}", "on peut lire {name}"]

  tell_device: "{part} {fact}"
  tell_placed: "{part} {fact} {other}"
  tell_times: ["{part} apparaît {often}", "il y a {number} exemplaires de {part}"]
  count_answers: ["{number}", "{count}", "{often}", "{count} fois"]
  clue: "l'indice « {state} »"
  clue_count: "le nombre {state}"
  ask_clue: ["{fact} Quel mot cela ajoute-t-il à la réponse ?", "Quel mot la mise en page ajoute-t-elle ?"]
  tell_clue: ["ici, {clue} vaut « {word} »", "{clue} se lit « {word} »"]

  ask_meaning: ["À quel mot correspond ici {source} ?", "À quel mot correspond ici {unnamed} ?"]
  tell_meaning: ["{source} représente « {word} »", "{source} est une façon de montrer « {word} »"]
  hint_meaning: "{source} représente autre chose"
  ask_sound:
    - À voix haute, quel autre mot ou quelle syllabe se prononce comme « {source} » ?
    - Réécris « {source} » à l'oreille.
  tell_sound: ["à voix haute, « {source} » se prononce comme « {word} »", "à l'oreille, « {source} » donne « {word} »"]
  hint_sound: "c'est le son de « {source} » qui compte, et non son orthographe"
  ask_change: ["Que devient « {source} » après le changement écrit dessous ?", "Modifie « {source} » comme indiqué."]
  tell_minus: ["en ôtant {old} à « {source} », on obtient « {word} »", "sans {old}, « {source} » devient « {word} »"]
  hint_minus: "il faut ôter {old} à « {source} »"
  tell_swap:
    - en remplaçant {old} par {new} dans « {source} », on obtient « {word} »
    - avec {new} à la place de {old}, « {source} » devient « {word} »
  hint_swap: "il faut remplacer {old} par {new} dans « {source} »"
  hint: un élément ne se lit pas comme il s'écrit
  hint_last: regarde encore

  ask_answer: ["Avec tous les indices, quel mot ou quelle expression l'image représente-t-elle ?", Résous ce rébus.]
  tell_idiom: ["prise au pied de la lettre, la scène illustre « {answer} »", "le dessin montre littéralement « {answer} »"]
  tell_pieces: ["mis bout à bout, {pieces} donnent « {answer} »", "lire {sum} mène à la réponse, « {answer} »"]
  tell_piece: ["{pieces} donne « {answer} »", "lire {sum} mène à la réponse, « {answer} »"]

devices:
  position:
    family: {ask: "Où est {0} par rapport à {1} ?"}
    over: {says: [est au-dessus de, se trouve sur], answer: "au-dessus, sur, dessus, en haut, par-dessus", words: sur}
    under: {says: [est au-dessous de, se trouve sous], answer: "au-dessous, sous, dessous, en dessous, en bas", words: sous}
    in: {says: [est à l'intérieur de, se trouve dans], answer: "à l'intérieur, dans, dedans, au milieu, au centre", words: dans}
    between: {says: [est entre, se trouve entre], answer: "entre, au milieu, au centre, entre les deux", words: entre}
  size:
    family: {ask: "En quoi l'exemplaire fléché de {0} diffère-t-il de l'autre ?"}
    big:
      says: ["apparaît deux fois, avec une flèche vers le plus grand exemplaire"]
      answer: plus grand, grand, grande, plus grande, gros, plus gros, il est plus grand, agrandi
      words: grand, grande, gros
    small:
      says: ["apparaît deux fois, avec une flèche vers le plus petit exemplaire"]
      answer: plus petit, petit, petite, plus petite, il est plus petit, réduit
      words: petit, petite, mini
  place:
    family: {ask: "Où est {0} dans le cadre ?"}
    high: {says: [est en haut de son cadre], answer: "en haut, haut, partie supérieure, au sommet", words: haut}
    low: {says: [est en bas de son cadre], answer: "en bas, bas, partie inférieure, au fond", words: bas}
  damage:
    family: {ask: "Qu'a-t-on fait à {0} ?"}
    broken: {says: [présente une cassure en zigzag], answer: "cassé, casser, brisé, fendu, fissuré, cassé en deux, déchiré", words: "casse, cassé, brise"}
    cut: {says: [porte des ciseaux et un pointillé], answer: "coupé, couper, découpé, découper, coupé aux ciseaux", words: "coupe, coupé"}
  fraction:
    family: {ask: "Qu'a-t-on fait à {0} ?"}
    half: {says: [n'apparaît qu'à moitié], answer: "moitié, à moitié, demi, coupé en deux, à moitié effacé, moitié effacée", words: "demi, mi"}
  negation:
    family: {ask: "Qu'a-t-on fait à {0} ?"}
    "no": {says: [porte une croix rouge], answer: "barré, barrer, rayé, biffé, raturé, une croix, croix rouge", words: "sans, pas, non"}
  effect:
    family: {ask: "Qu'a-t-on fait à {0} ?"}
    winged: {says: [porte des ailes], answer: "des ailes, ailé, ajouté des ailes, ailes ajoutées, il vole", words: "volant, ailé"}
    burning: {says: [est en flammes], answer: "en feu, en flammes, feu, flammes, enflammé, brûlé, mis le feu", words: "en feu, feu, chaud"}
  colour:
    family: {ask: "De quelle couleur est {0} ?"}
    red: {says: [est en rouge], answer: rouge, words: rouge}
    blue: {says: [est en bleu], answer: "bleu, bleue", words: "bleu, bleue"}
    green: {says: [est en vert], answer: "vert, verte", words: "vert, verte"}
    yellow: {says: [est en jaune], answer: jaune, words: jaune}
    pink: {says: [est en rose], answer: rose, words: rose}
    grey: {says: [est en gris], answer: "gris, grise", words: "gris, grise"}
    black: {says: [est en noir], answer: "noir, noire", words: "noir, noire"}
    white: {says: [est en blanc], answer: "blanc, blanche", words: "blanc, blanche"}
    gold: {says: [est de couleur dorée], answer: "doré, dorée, or, jaune", words: "or, doré"}
  count:
    family: {ask: "Combien de fois voit-on {0} ?"}
    times: {}
  subtraction: {minus: {}}
  replacement: {swap: {}}

icons:
  apple: (une) pomme
  axe: (une) hache
  bed: (un) lit
  bread: (un) pain, pain de mie
  bridge: (un) pont, pont suspendu
  bucket: (un) seau
  cake: (un) gâteau, gâteau d'anniversaire
  cat: (un) chat, chaton
  cherry: (des) cerises, cerise*
  deer: (un) cerf, renne
  die: (un) dé, dé à jouer
  dog: (un) chien, chiot
  door: (une) porte
  earth: (la) Terre, globe, monde, planète, globe terrestre
  fairy: (une) fée
  foot: (un) pied
  hand: (une) main, mains, paume
  heart: (un) cœur
  heel: (une) chaussure à talon, talon*, escarpin, talon aiguille, chaussure
  hen: (une) poule
  leaf: (une) feuille, feuille d'érable
  lightning: (la) foudre, éclair
  lion: (un) lion
  man: (un) homme, personne, visage d'homme
  milk: (du) lait, verre de lait
  moon: (la) lune, croissant de lune
  nest: (un) nid
  nose: (un) nez
  peacock: (un) paon
  queen: (une) reine, princesse
  rat: (un) rat, souris
  rice: (du) riz, bol de riz
  rock: (une) roche, rocher, pierre, caillou
  saw: (une) scie
  scream: (un) visage qui hurle, cri, visage effrayé, visage qui crie, emoji effrayé
  sea: (la) mer, vague, vagues
  swan: (un) cygne
  tea: (du) thé, tasse de thé, thé vert, tasse
  tongue: (une) langue
  tooth: (une) dent, dents, molaire
  water: (de l')eau, goutte, goutte d'eau
  wheel: (une) roue, pneu
  wind: (du) vent, souffle, visage qui souffle
  wine: (du) vin, verre de vin, verres de vin
  wolf: (un) loup
  worm: (un) ver, ver de terre, lombric

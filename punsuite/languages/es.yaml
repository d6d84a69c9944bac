names: [Spanish, español, spa]
common_words: >-
  el la los las un una es son está están hay y de del en que se con por para sobre lo al como esto esta este así
  muestra imagen palabra respuesta puedo veo juntos suena encima debajo
keep: ñ
articles: [el, la, los, las, un, una, unos, unas]
ampersand: "y"
reading:
  labels: ["(mi |la )?(respuesta|solución|solucion)( final| correcta| (más )?probable| propuesta| corta)?|mi (propuesta|apuesta|conjetura)"]
  states:
    - (respuesta|solución|solucion)( …)? (es|sería|será|debe ser|debería ser|parece ser|tiene que ser) {answer}
    - (opción|alternativa) (correcta|adecuada) es {answer}
    - me quedo con|elijo|me (decanto|inclino) por|apuesto por|mi (propuesta|apuesta|conjetura) es {answer}
    - "{answer} es (la|mi) (respuesta|solución)"
  names:
    - (expresión|frase|refrán|modismo|dicho|resultado|juego de palabras)( …)? (es|sería) {answer}
    - palabra( (oculta|buscada|final|resultante|representada|escondida|completa|que …)( …)?)? (es|sería) {answer}
    - ^\W*(expresión|frase|refrán|resultado|palabra(?= \w))( (oculta|buscada|final|representada|formada))?(?=\W{0,2}:) {answer}
    - (jeroglífico|acertijo|rebus|juego de palabras( visual)?) (representa|significa|se lee) {answer}
  concludes:
    - ^\W*palabra(?=\W{0,2}:) {answer}
    - (en mi opinión|para mí|probablemente|seguramente),? (es|sea) {answer}
    - (expresión|refrán|modismo|dicho|frase hecha)( \w+)? {quoted}
    - por (lo )?tanto|así que|entonces|en conjunto|(lleva|conduce)n? a|que buscamos es {answer}
    - forma(n|ndo|mos|r)?|da(n|ndo)?( como resultado| lugar a)?|obt(enemos|ienes?|iene)|resulta( en)?|queda|sale|tenemos {answer}
    - ^(yo )?diría(?! que)|(tiene que|debe( de)?) ser|llega(mos)? a(?= \w+$)|se trata de|se lee( como)?|(creo|diría|pienso) que es|(es decir|o sea)(?! que) {answer}
  hints: ["representa|significa|suenan? (como|a|igual que)|(alude|se refiere|referencia) a|sugiere|evoca|ilustra|quiere decir|(recuerda|apunta|corresponde|remite) a|hace pensar en|simboliza|es|sería|será {answer}"]
  guesses: ["(podría|puede) (ser|tratarse de)|(quizás?|tal vez|a lo mejor)( sea)? {answer}"]
  lead_ins:
    - (tiene que|debe( de)?) ser|(muy |más )?(probable|segura|posible)mente|casi seguro|claramente|entonces|por (lo )?tanto|simplemente|sin duda
    - (la|el|una?) (\w+ )?(palabra|expresión|frase( hecha)?|refrán|modismo|dicho|término|nombre|opción|letra)( (popular|española|idiomática|compuesta))?
  explains: ["porque|ya que|puesto que|pues|dado que|debido a|que (significa|suena|se refiere|es un)|es decir|o sea|formad[oa] por|(?<=, )un juego de"]
  afterthoughts:
    - si no me equivoco|creo( yo)?|supongo|diría yo|por supuesto|claro|sin duda|¿?(no|verdad)\?
  fillers:
    - (en )?(la|el) (imagen|dibujo)|se ven?|veo|hay|muestra|aparecen?|es|son|un (dibujo|emoji|icono) de|la palabra
  option_words:
    - opción|(^|es )la(?= [A-Z]([).:,]|\W*$))
  negations: ["no|ni|otra|si"]
  alternatives: ["(o|u)( bien| quizás?| tal vez)?"]
  links: ['es|son|está|están|hay|muestra|se ven?|veo|vemos|aparecen?|dice|tiene|suena|representa|observ\w+|primero|luego']
  puzzle_words: ['juego de palabras|jeroglífico|acertijo|adivinanza|palabra o (la )?(expresión|frase)']
  chatter:
    - claro( que sí)?|por supuesto|vale|bien|de acuerdo|lo siento|lo lamento|perdón|disculpa|veamos|hola|uf|pues|bueno|sinceramente|la verdad
    - (vamos a|analicemos|espero|aquí (tienes|está)|qué (buen|divertid|ingenios)\w*) ?…
    - análisis|explicación|razonamiento|descripción|conclusión|interpretación|paso \d
  refusals:
    - (volver|vuelve) a (subir|enviar|adjuntar)\w*
    - no (puedo|soy capaz de|me es posible|tengo (la )?capacidad (de|para)) (ver|visualizar|acceder|analizar|procesar|interpretar|identificar|abrir|resolver|responder) …(imagen|imágenes|fotos?|solicitud|petición|personas?|contenido|archivos?)
    - no (puedo|podré|voy a) (ayudar|asistir|cumplir)\w*
    - no (veo|hay|se ha (adjuntado|proporcionado|cargado)|has (adjuntado|enviado|subido|incluido)|he recibido|tengo acceso a) (ninguna |la |una |las )?(imagen|imágenes)
    - como (modelo de lenguaje|ia|inteligencia artificial)
  giving_up:
    - me doy por vencid[oa]
    - no (lo )?s[eé](?=\W*$| (cuál|qué|la respuesta))|no tengo (claro|la certeza)|(no tengo|ni) (ni |la menor )?idea|no estoy (\w+ ){0,2}segur[oa]|no se me ocurre|me rindo
    - no (puedo|logro|consigo|sabría|he podido) (ver (ning|el juego)\w*|determinar|adivinar|descifrar|decir|identificar|deducir|encontrar|saber|resolver)\w*
  "yes": ["sí|si(?=[,.]|$)|verdadero"]
  has_pun: ["(es|hay|contiene|tiene|se trata de) un juego de palabras"]
  has_no_pun: ["(no (es|hay|contiene|tiene|veo|se trata de)( un| ningún)?|sin) juego de palabras"]
  whether: ["quizás?|tal vez|podría"]
  "no": [falso]
  confidence: [confianza|seguridad|probabilidad|certeza]
instructions:
  question: Esta imagen es un juego de palabras visual. ¿Qué palabra o expresión representa?
  answer_only: Responde solo con la palabra o expresión.
  short_only: Responde solo con una palabra o unas pocas.
  letter_only: Responde solo con la letra de la opción correcta.
  explain: Explica en pocas frases cómo la imagen forma el juego de palabras.
  end_with_answer: Termina con una línea que empiece por "Respuesta:" y dé la palabra o expresión.
  label: "Respuesta:"
  stepwise: >-
    Resuélvelo en pasos numerados. Di qué se ve, luego cómo está colocado o dibujado, luego qué juego hay con sonidos o
    letras, y por último cómo se combina todo.
  chain: >-
    Resuélvelo como una cadena de pasos, con un hecho en cada uno. El tipo de un paso es "recognition" (qué se ve),
    "spatial" (cómo está colocado o dibujado), "linguistic" (un juego con sonidos o letras) o "multihop" (cómo se
    combinan los pasos).
  chain_json: >-
    Responde con un solo objeto JSON. Su clave "steps" es una lista de objetos con las claves "type" y "text", y su
    clave "answer" es la palabra o expresión.
  confidence: >-
    Responde con dos líneas. La primera empieza por "Respuesta:" y da la palabra o expresión, o dice "No lo sé". La
    segunda empieza por "Confianza:" y da la probabilidad de que tu respuesta sea correcta, del 0% al 100%.
  caption: "No puedes ver la imagen, pero aquí tienes su descripción:"
  describe: >-
    Describe esta imagen literalmente: cada palabra, letra y objeto, con su posición, tamaño, color y orientación. No
    intentes adivinar qué significa.
  facts: "Estos datos sobre la imagen son ciertos:"
  skills: "Para resolverlo hacen falta estas destrezas:"
  title: Esta imagen se encontró con el título
  retry: Este es el intento {{ round }}. Tus respuestas anteriores eran incorrectas
  look_again: Mira otra vez y da una respuesta distinta.
  joke_question: ¿Cuál es la gracia de esta imagen?
  detect: >-
    ¿Hay un juego de palabras en esta imagen? Lo hay si sus palabras o dibujos, o su disposición, juegan con un sonido
    o un segundo sentido para dar una palabra o frase conocida. Algunas imágenes solo lo parecen.
  yes_or_no: Responde solo sí o no.
  follow_up: Entonces, ¿cuál es tu respuesta final?
  option_only: Responde solo con la letra de la opción.
  number_only: Responde solo con el número.

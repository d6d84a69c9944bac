names: [French, français, fra]
common_words: >-
  le la les l un une des du de d est sont et ce c cela ça qui que qu dans sur sous avec pour donc il je j ne pas au à
  voit montre mot réponse ensemble donne dessus dessous
articles: [le, la, les, un, une, des]
attached_articles: ["l'"]
ampersand: et
reading:
  labels: ["(ma |la )?(réponse|reponse)( finale| correcte| (la plus )?probable| proposée| courte)?|(ma |la )solution( finale)?|ma proposition"]
  states:
    - (réponse|reponse|solution)( …)? (c')?(est|serait|sera|doit être|semble être) {answer}
    - (bonne option|option correcte|bon choix) est {answer}
    - je (choisis|propose|dirais|retiens)|j'opte pour|je penche pour|(mon tout|ma proposition) est {answer}
    - "{answer} est (la|ma) (bonne )?(réponse|solution)"
  names:
    - (l'expression|cette expression|la phrase|le dicton|proverbe|résultat|jeu de mots|calembour)( …)? (est|serait) {answer}
    - mot( (caché|cherché|recherché|final|obtenu|représenté|à (trouver|deviner)|que|qu'on)( …)?)? (est|serait) {answer}
    - ^\W*(expression|phrase|proverbe|résultat|mot(?= \w))( (cachée?|(re)?cherchée?|finale?|représentée?|obtenue?))?(?=\W{0,3}:) {answer}
    - (rébus|énigme|jeu de mots( visuel)?) (représente|signifie|se lit|donne) {answer}
  concludes:
    - ^\W*mot(?=\W{0,3}:) {answer}
    - (à mon avis|selon moi|pour moi),? c'est {answer}
    - (l'expression|proverbe|dicton|locution)( \w+)? {quoted}
    - donc|ce qui fait|(mène|conduit|aboutit|on arrive) à|que l'on cherche est {answer}
    - donn(e|ent|ant)|form(e|ent|ant|er)|obt(ient|enons|enez|enir)|(cela|ça|qui) fait|font|d'où|soit {answer}
    - il s'agit( donc)? (de|du)|se lit|on lit|je pense (que c'est|à)|c'est donc|autrement dit|c'est-à-dire {answer}
  hints: ["représente|signifie|se prononce( comme)?|sonne comme|veut dire|jeu de mots sur|évoque|suggère|illustre|(référence|allusion|renvoie|correspond|penser) à|symbolise|c'est {answer}"]
  guesses: ["(pourrait|peut) (être|s'agir de)|peut-être {answer}"]
  lead_ins:
    - donc|(très |fort )?(probable|certaine|sûre|vraisemblable)ment|sans (aucun )?doute|alors|ainsi|bien|(tout )?simplement
    - (l'|le |la |une? )?(\w+ )?(mot|expression|proverbe|terme|nom|option|lettre|locution|phrase)( (française|idiomatique|composé|populaire))?
  explains: ["parce qu\\w?|car|puisqu\\w?|(?<=, )ce qui|qui (signifie|veut dire|se prononce|désigne)|c'est-à-dire|autrement dit|formée? (de|par)|(?<=, )un jeu de"]
  afterthoughts:
    - sauf erreur( de ma part)?|si je ne (me trompe|m'abuse)( pas)?|je (crois|pense|suppose|dirais)|bien sûr|évidemment|sans doute|non \?
  fillers:
    - (sur |dans )?(l'image|le dessin)|on (y )?voit|je vois|il y a|montre|représente|c'est|ce sont|le mot
  option_words:
    - l'option|réponse|choix|(^|est )la(?= [A-Z]( ?[).:,]|\W*$))
  negations: ["ne|pas|autre|si"]
  alternatives: ["ou( bien| peut-être| alors| encore)?"]
  links: ['est|sont|il y a|montre|voit|vois|voyons|se trouve|représente|se prononce|apparaît|d''abord|ensuite|puis']
  puzzle_words: ['jeu de mots|rébus|calembour|énigme|devinette|mot ou (quelle |l'')?expression']
  chatter:
    - bien sûr|d'accord|voyons|très bien|(je suis )?désolée?|pardon|bonjour|malheureusement|honnêtement|franchement|euh
    - (voici|analysons|décomposons|j'espère que|n'hésitez pas|quel joli) …
    - analyse|explication|raisonnement|description|interprétation|étape \d
  refusals:
    - aucune (image|photo) ne|(la|l'image) (renvoyer|joindre|téléverser)
    - je (ne (peux|parviens|suis|arrive) pas|n'arrive pas|n'ai pas la (capacité|possibilité)|suis incapable)( en mesure| capable)? (à |de |d')?(voir|visualiser|accéder|analyser|traiter|interpréter|identifier|ouvrir|répondre) …(images?|photos?|demande|requête|personnes?|contenu|fichiers?)
    - je ne (peux|pourrai|vais) pas (vous |t')?aider
    - (je ne vois|il n'y a|je n'ai reçu) (pas d'|pas l'|aucune )image|aucune (image|photo) n'(a|ait|est)|n'avez (pas|joint aucune) …(image|photo)|je n'ai pas accès (à l'|aux )images?
    - en tant (que modèle|qu'ia|qu'intelligence)
  giving_up:
    - rien ne me vient|j'abandonne
    - je (ne )?sais (\w+ )?pas|je ne vois (\w+ )?pas(?=\W*$| (ce|quel\w*|de quoi))|je n'en sais rien|(je n'(en )?ai )?aucune idée|je ne suis (\w+ )?pas (\w+ )?(sûre?|certaine?)|je l'ignore|je sèche|je ne trouve pas
    - (je (ne peux pas|n'arrive pas à|ne parviens pas à)|impossible de) (déterminer|deviner|déchiffrer|dire|trouver|résoudre|identifier)
  "yes": [oui|vrai]
  has_pun: ["(est|a|contient|s'agit d') ?un (jeu de mots|calembour)"]
  has_no_pun: ["(pas (un|de|d'un)|aucun|sans) (jeu de mots|calembour)"]
  whether: ["peut-être|pourrait"]
  "no": [non|faux]
  confidence: [confiance|certitude|probabilité]
instructions:
  question: Cette image est un jeu de mots visuel. Quel mot ou quelle expression représente-t-elle ?
  answer_only: Réponds uniquement par le mot ou l'expression.
  short_only: Réponds uniquement par un mot ou quelques mots.
  letter_only: Réponds uniquement par la lettre de la bonne option.
  explain: Explique en quelques phrases comment l'image forme le jeu de mots.
  end_with_answer: Termine par une ligne qui commence par "Réponse :" et donne le mot ou l'expression.
  label: "Réponse :"
  stepwise: >-
    Raisonne par étapes numérotées. Dis ce que l'on voit, puis comment c'est disposé ou dessiné, puis quel jeu il y a
    sur les sons ou les lettres, puis comment tout se combine.
  chain: >-
    Résous-le par une suite d'étapes, avec un fait par étape. Le type d'une étape est "recognition" (ce que l'on voit),
    "spatial" (comment c'est disposé ou dessiné), "linguistic" (un jeu sur les sons ou les lettres) ou "multihop"
    (comment les étapes se combinent).
  chain_json: >-
    Réponds par un seul objet JSON. Sa clé "steps" est une liste d'objets ayant les clés "type" et "text", et sa clé
    "answer" est le mot ou l'expression.
  confidence: >-
    Réponds en deux lignes. La première commence par "Réponse :" et donne le mot ou l'expression, ou dit "Je ne sais
    pas". La seconde commence par "Confiance :" et donne la probabilité que ta réponse soit juste, de 0% à 100%.
  caption: "Tu ne peux pas voir l'image, mais en voici une description :"
  describe: >-
    Décris cette image littéralement : chaque mot, lettre et objet, avec sa position, sa taille, sa couleur et son
    orientation. Ne cherche pas à deviner ce qu'elle signifie.
  facts: "Ces faits sur l'image sont vrais :"
  skills: "Pour le résoudre, il faut ces compétences :"
  title: Cette image a été trouvée sous le titre
  retry: C'est l'essai {{ round }}. Tes réponses précédentes étaient fausses
  look_again: Regarde encore et donne une autre réponse.
  joke_question: Qu'est-ce qui est drôle dans cette image ?
  detect: >-
    Cette image contient-elle un jeu de mots ? C'est le cas si ses mots ou ses dessins, ou leur disposition, jouent
    sur un son ou un second sens pour donner un mot ou une expression connue. Certaines images en ont seulement l'air.
  yes_or_no: Réponds seulement par oui ou non.
  follow_up: Quelle est donc ta réponse finale ?
  option_only: Réponds uniquement par la lettre de l'option.
  number_only: Réponds uniquement par le nombre.

# The labels of Chinese puns, in simplified characters. en.yaml and es.yaml explain the keys.
space: ""
# A file in assets/, tried before DejaVu.
font: NotoSansCJKsc-Bold-subset.otf
prompts:
  - 这张图表示哪个汉语词语或成语？
  - 这是一道中文看图猜词题。谜底是什么？
  - 这幅双关图里藏着哪个常见的汉语词语或说法？
numbers: [零, 一, 二, 三, 四, 五, 六, 七, 八, 九, 十, 十一, 十二]
count_words: {2: [两, 双]}
terms:
  {leftmost: 最左边, rightmost: 最右边, middle: 中间, central: 中央, upper: 上方, lower: 下方, inner: 里面, outer: 外面,
   first: 左起首位, second: 左起第二, third: 左起第三, fourth: 左起第四, text: 文字, arrow: 箭头, scissors: 剪刀,
   wings: 翅膀, flames: 火焰, repeats: 重复的部分, the red letters: 红色的字}
symbols: {"✓": "对勾, 对号, 勾, 钩, √", "✗": "叉, 叉号, 错号, ×, x"}

sentences:
  sentence: "{text}。"
  comma: 、
  listing: "{first}和{last}"
  quoted: “{text}”
  openers: [首先，, 其次，, 然后，, 另外，]
  closer: "所以，{text}"

  name_picture: "{thing}的图案"
  name_symbol: 符号“{text}”
  name_number: 数字{text}
  name_letter: “{text}”字
  name_word: 文字“{text}”
  name_text: 文字“{text}”
  name_group: "{parts}的组合"
  name_copies: 两个{part}
  unnamed_text: "{where}文字"
  unnamed_picture: "{where}图案"
  unnamed_parts: [其中的这部分, 其余部分]
  where: "{role}的{inner}"
  aside: （{things}除外）
  aside_in_picture: （{things}除外）
  often: "{number}次"
  twice: 两次

  caption_picture: "{thing}的图案"
  caption_plus: ，加号，
  caption_row: 排成一行的{parts}
  caption_placed: ["{part}位于{other}{fact}", "{part}（位于{other}{fact}）"]
  caption_treated: ["{part}{fact}", "{part}（{fact}）"]
  caption_times: 出现了{often}

  ask_picture: ["{where}图案画的是什么{aside}？", "请说出{where}图标的名称。"]
  tell_picture: ["图中画着{thing}", "可以看到{thing}"]
  ask_text: ["{where}文字写的是什么{aside}？", "请抄下{where}字符。"]
  tell_text: ["图中写着{name}", "可以读到{name}"]

  tell_device: "{part}{fact}"
  tell_placed: "{part}位于{other}{fact}"
  tell_times: ["{part}出现了{often}", "{part}重复了{often}"]
  count_answers: ["{number}", "{count}", "{often}", "{count}次", "{number}个", "{count}个"]
  clue: 线索“{state}”
  clue_count: 数量{state}
  ask_clue: ["{fact}这给谜底添上了什么字？", 这种画法添上了什么字？]
  tell_clue: ["这里{clue}表示“{word}”", "{clue}读作“{word}”"]

  ask_meaning: ["{source}在这里表示哪个字？", "{unnamed}在这里表示哪个字？"]
  tell_meaning: ["{source}表示“{word}”", "{source}可以看作“{word}”"]
  hint_meaning: "{source}另有所指"
  ask_sound: ["“{source}”在这里谐音什么？", "请写出与“{source}”同音的字词。"]
  tell_sound: ["“{source}”谐音“{word}”", "“{source}”读起来像“{word}”"]
  hint_sound: 要看“{source}”的读音，而不是字形
  hint: 有个部分不能照字面理解
  hint_last: 请再看看

  ask_answer: [综合所有线索，这张图表示哪个词语或成语？, 请解出这道画谜。]
  tell_idiom: ["从字面上看，画面表现的正是“{answer}”", "这是“{answer}”的字面写照"]
  tell_pieces: ["{pieces}合起来是“{answer}”", "连读{sum}，得到谜底“{answer}”"]
  tell_piece: ["由{pieces}得到“{answer}”", "读出{sum}，得到谜底“{answer}”"]

# A word that starts with … is only read after its part.
devices:
  position:
    family: {ask: "{0}在{1}的什么位置？"}
    over: {says: [的上方, 之上], answer: "上方, 上, 上面, 上边, 正上方, 在上面, 在上方", words: 上}
    under: {says: [的下方, 之下], answer: "下方, 下, 下面, 下边, 底下, 正下方, 在下面, 在下方", words: 下}
    in: {says: [的里面, 之中], answer: "里面, 里, 中, 内部, 中间, 里边, 中央, 在里面", words: "里, 中"}
    between: {says: [之间, 的中间], answer: "中间, 中, 之间, 当中, 正中间, 在中间", words: 中}
  size:
    family: {ask: "{0}有两个，箭头所指的那个有什么不同？"}
    big: {says: [有两个，箭头指着较大的那个], answer: "更大, 大, 较大, 比较大, 放大了", words: 大}
    small: {says: [有两个，箭头指着较小的那个], answer: "更小, 小, 较小, 比较小, 缩小了", words: 小}
    long: {says: [有两个，箭头指着拉长的那个], answer: "更长, 长, 较长, 更宽, 宽, 拉长了, 被拉宽了", words: 长}
    short: {says: [有两个，箭头指着压短的那个], answer: "更短, 短, 较短, 更窄, 窄, 被压窄了", words: 短}
  weight:
    family: {ask: "{0}有两个，箭头所指的那个有什么不同？"}
    bold: {says: [有两个，箭头指着笔画较粗的那个], answer: "更粗, 粗, 较粗, 加粗, 粗体, 笔画更粗", words: 粗}
    thin: {says: [有两个，箭头指着笔画较细的那个], answer: "更细, 细, 较细, 细体, 笔画更细", words: 细}
  place:
    family: {ask: "{0}在方框里的什么位置？"}
    left: {says: [在方框的左侧], answer: "左侧, 左, 左边, 左面, 靠左", words: 左}
    right: {says: [在方框的右侧], answer: "右侧, 右, 右边, 右面, 靠右", words: 右}
    high: {says: [在方框的顶部], answer: "顶部, 上, 高, 上方, 上面, 上部, 高处", words: "高, 上"}
    low: {says: [在方框的底部], answer: "底部, 下, 低, 下方, 下面, 下部, 低处", words: "低, 下"}
  rotation:
    family: {ask: "{0}被怎样处理了？"}
    flip: {says: [是倒过来的], answer: "倒过来, 倒, 倒置, 颠倒, 上下颠倒, 倒立, 翻转, 旋转了180度", words: "…倒, 倒"}
  shape:
    family: {ask: "{0}排成了什么形状？"}
    square: {says: [沿着方形的四条边排列], answer: "正方形, 方形, 方框, 四方形, 四边形, 矩形", words: 四面}
  damage:
    family: {ask: "{0}被怎样处理了？"}
    broken: {says: [从中间裂开了], answer: "裂开, 破, 断, 断开, 断裂, 破裂, 打破, 碎了, 裂成两半", words: "破, 断"}
  fraction:
    family: {ask: "{0}被怎样处理了？"}
    half: {says: [只画了一半], answer: "只有一半, 半, 一半, 只画了一半, 切掉一半, 少了一半", words: 半}
  negation:
    family: {ask: "{0}被怎样处理了？"}
    "no": {says: [被打上了红叉], answer: "打叉, 划掉, 被划掉, 叉掉, 打了叉, 红叉, 打了红叉", words: "无, 不, 没"}
  effect:
    family: {ask: "{0}被怎样处理了？"}
    fade: {says: [的颜色越来越浅], answer: "变淡, 淡, 淡化, 变浅, 褪色, 渐隐, 逐渐消失", words: 淡}
    winged: {says: [长着一对翅膀], answer: "加了翅膀, 翅膀, 长了翅膀, 有翅膀, 加上翅膀", words: 飞}
    burning: {says: [正在燃烧], answer: "着火, 着火了, 燃烧, 点燃, 火焰, 加了火焰", words: "火, 烧"}
  colour:
    family: {ask: "{0}是什么颜色的？"}
    red: {says: [是红色的], answer: "红色, 红", words: 红}
    green: {says: [是绿色的], answer: "绿色, 绿", words: "…绿, 绿"}
    white: {says: [是白色的], answer: "白色, 白", words: 白}
  count:
    family: {ask: "{0}出现了几次？"}
    times: {}

icons:
  alarm: 闹钟, 闹*, 钟
  ant: 蚂蚁, 蚁*
  apple: 苹果, 苹*
  axe: 斧头, 斧*, 斧子
  banana: 香蕉, 蕉*
  bat: 蝙蝠, 蝠*
  bear: 熊, 熊头
  bee: 蜜蜂, 蜂*
  bird: 鸟, 小鸟
  boat: 帆船, 舟*, 船, 小船
  book: 书, 书本
  bucket: 水桶, 桶*
  cap: 帽子, 帽*, 鸭舌帽, 棒球帽
  car: 汽车, 车*, 小汽车, 轿车
  chair: 椅子, 椅*
  crab: 螃蟹, 蟹*
  cup: 杯子, 杯*, 咖啡, 咖啡杯, 一杯咖啡
  deer: 鹿
  door: 门
  drum: 鼓
  duck: 鸭子, 鸭*
  eagle: 老鹰, 鹰*
  ear: 耳朵, 耳*
  egg: 鸡蛋, 蛋*
  elephant: 大象, 象*
  eye: 眼睛, 眼*, 目
  feather: 羽毛, 毛*
  fire: 火, 火焰
  fish: 鱼
  flower: 花, 花朵, 小花
  foot: 脚, 足
  fox: 狐狸, 狐*
  frog: 青蛙, 蛙*
  garlic: 大蒜, 蒜*, 蒜头
  glasses: 眼镜, 镜*
  hand: 手, 手掌
  heart: 心, 爱心, 红心, 心形
  hen: 鸡, 母鸡, 鸡头, 公鸡
  horse: 马
  knife: 刀, 菜刀
  lamp: 灯泡, 灯*, 电灯
  lion: 狮子, 狮*
  lips: 嘴, 嘴巴, 嘴唇, 口
  man: 人, 男人, 人脸, 头像
  money: 钞票, 钱*, 纸币, 美元
  monkey: 猴子, 猴*
  moon: 月亮, 月*, 弯月
  mountain: 山, 高山
  mouse: 老鼠, 鼠*
  mouth: 嘴, 口*, 嘴巴, 嘴唇
  mushroom: 蘑菇, 菇*
  ox: 牛, 黄牛, 公牛
  palette: 调色板, 调色盘, 画板
  peach: 桃子, 桃*
  pear: 梨, 梨子
  pig: 猪
  pill: 药, 胶囊, 药丸
  rabbit: 兔子, 兔*
  rain: 雨, 下雨, 雨云
  raised-hand: 手掌, 掌*, 手
  rock: 石头, 石*, 岩石
  sail: 帆船, 帆*, 船
  salt: 盐, 盐瓶, 盐罐
  sea: 海浪, 海*, 浪, 大海, 波浪
  sheep: 羊, 绵羊
  shell: 贝壳, 贝*, 海螺
  shirt: 衣服, 衣*, T恤, 上衣
  shoe: 鞋, 鞋子, 运动鞋
  snake: 蛇
  snow: 雪花, 雪*
  star: 星星, 星*, 五角星
  sun: 太阳, 日*
  tangerine: 橙子, 橙*, 橘子, 桔子
  tiger: 老虎, 虎*
  turtle: 乌龟, 龟*, 海龟
  violin: 小提琴, 琴*
  water: 水滴, 水*
  whale: 鲸鱼, 鲸*
  wine: 酒, 葡萄酒, 酒杯, 一杯酒
  wolf: 狼

// Everyday requests on unrelated subjects. Only their average matters.
const english = [
  "any good films on this weekend",
  "how long do I boil an egg",
  "remind me to ring the dentist",
  "what's 15% of 240",
  "find me a cheap flight to Rome",
  "who won the match last night",
  "make this paragraph shorter",
  "is the bank open on monday",
  "put these numbers in a table",
  "where can I get my bike fixed near here",
  "how are my shares doing",
  "tell me about the Roman empire",
  "what does this word mean in French",
  "I need a present for my dad, ideas?",
  "show me the latest on the election",
  "will it be cold on thursday",
  "open the report I saved yesterday",
  "play something quiet",
  "how far is it to the coast",
  "send the team the new dates",
  "why is my laptop so slow",
  "pick a name for the cat",
  "what time does the shop shut",
  "can you check this link for me",
];

const chinese = [
  "周末有啥好看的电影",
  "鸡蛋要煮几分钟",
  "提醒我给牙医打个电话",
  "两百四的一成五是多少",
  "帮我找张去成都的便宜机票",
  "昨晚那场球谁赢了",
  "把这段话改短一点",
  "银行周一开门吗",
  "这几个数给我做成表",
  "附近哪儿能修自行车",
  "我的基金这两天咋样",
  "讲讲唐朝的事儿",
  "这个词用法语怎么说",
  "想给我爸买个礼物，有啥建议",
  "看看最近有什么新消息",
  "周四会不会很冷",
  "打开我昨天存的那份报告",
  "放点安静的音乐",
  "到海边有多远",
  "把新的日期发给大家",
  "我电脑怎么这么卡",
  "给猫起个名字吧",
  "那家店几点关门",
  "帮我看下这个链接",
];

/** Requests in the script of `request`. */
export function typicalRequests(request: string): string[] {
  return /\p{sc=Han}/u.test(request) ? chinese : english;
}

// A view of the case browser, to and from its address: #cases?task=vpun_answer&model=a&model=b&result=wrong&page=2
const address = {
  FIELDS: ["task", "id", "result", "tag", "order", "search"],

  isOfCases: (hash) => /^#cases(\?|$)/.test(hash),

  read(hash) {
    const query = new URLSearchParams(hash.slice("#cases".length));
    const view = Object.fromEntries(address.FIELDS.map((name) => [name, query.get(name) ?? ""]));
    return { ...view, models: [...new Set(query.getAll("model"))], page: Math.max(1, parseInt(query.get("page")) || 1) };
  },

  write(view) {
    const pairs = [
      ...address.FIELDS.map((name) => [name, view[name]]),
      ...view.models.map((model) => ["model", model]),
      ["page", view.page > 1 && view.page],
    ];
    return `#cases?${new URLSearchParams(pairs.filter(([, value]) => value))}`;
  },
};

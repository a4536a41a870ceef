// Reads {style, locale, lists}, and prints what citeproc-js makes of each list of items: its references, in order.
const fs = require("fs");
const CSL = require("citeproc");
const job = JSON.parse(fs.readFileSync(0, "utf8"));
const items = job.lists.flat();
items.forEach((item, place) => (item.id = String(place)));
const system = { retrieveLocale: () => fs.readFileSync(job.locale, "utf8"), retrieveItem: (id) => items[id] };
const engine = new CSL.Engine(system, fs.readFileSync(job.style, "utf8"), "en-US");
engine.setOutputFormat("text");
const texts = job.lists.map((list) => {
  engine.updateItems(list.map((item) => item.id));
  return engine.makeBibliography()[1].map((text) => text.trim());
});
console.log(JSON.stringify(texts));

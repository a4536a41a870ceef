// Formats each item on its own with citeproc-js. Reads {style, locale, items} and prints a list of texts.
const fs = require("fs");
const CSL = require("citeproc");
const job = JSON.parse(fs.readFileSync(0, "utf8"));
const system = { retrieveLocale: () => fs.readFileSync(job.locale, "utf8"), retrieveItem: (id) => job.items[id] };
job.items.forEach((item, place) => (item.id = String(place)));
const engine = new CSL.Engine(system, fs.readFileSync(job.style, "utf8"), "en-US");
engine.setOutputFormat("text");
const texts = job.items.map((item) => {
  engine.updateItems([item.id]);
  return engine.makeBibliography()[1].join("").trim();
});
console.log(JSON.stringify(texts));

"""A few papers that cite one another, for the stand-in of the services, and a library that holds some of them."""

from tests.samples import D, ntriples, record, xml

PAPER, HELD, LACKING, CITER, UNLINKED = "conf/a/Seed", "conf/a/Held", "conf/a/Lacking", "conf/b/Citer", "conf/b/Quiet"
LIBRARY = xml(
    record(PAPER, "Seeds", "Al Abel", ee="https://doi.org/10.1000/seed"),
    record(HELD, "Roots", "Bo Moss", year=2010),
    record(CITER, "Shoots", "Cy Zorn", year=2023),
    record(UNLINKED, "Quiet Sums of Large Numbers", "Di Marr"),
    record(
        "journals/corr/abs-2101-00001",
        "Quiet Sums of Large Numbers",
        "Di Marr",
        journal="CoRR",
        volume="abs/2101.00001",
    ),
)


def citation_triples(paper, references, citing):
    """A name with a slash is a dblp key, and any other a work outside dblp."""

    def omid(name):
        return f"<https://w3id.org/oc/meta/br/{name}>"

    lines = [
        f"<https://dblp.org/rec/{key}> <{D}omid> {omid(key)} ." for key in (paper, *references, *citing) if "/" in key
    ]
    for source, target in [*((paper, other) for other in references), *((other, paper) for other in citing)]:
        citation = f"<https://w3id.org/oc/index/ci/{source}-{target}>"
        lines.append(f"{citation} <http://purl.org/spar/cito/hasCitingEntity> {omid(source)} .")
        lines.append(f"{citation} <http://purl.org/spar/cito/hasCitedEntity> {omid(target)} .")
    return "\n".join(lines)


def serve_citations(services):
    services.load(citation_triples(PAPER, [HELD, LACKING, "book"], [CITER, "blog"]))
    services.load(f"<https://dblp.org/rec/{PAPER}> <{D}doi> <https://doi.org/10.1000/SEED> .")
    services.load(ntriples(LACKING, "Soil", "Ed Oak", year=2005))
    services.works["10.1000/seed"] = {"title": "Seeds", "abstract": "<jats:p>Seeds grow if x &lt; y.</jats:p>"}
    services.works["10.48550/arxiv.2101.00001"] = {"title": "Quiet Sums", "abstract": "We add quietly."}
    return services

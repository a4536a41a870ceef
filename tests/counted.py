"""A small library for the tests of citation counts."""

from tests.samples import record, xml

RESNET, PREPRINT = "conf/cvpr/HeZRS16", "journals/corr/HeZRS15"
GAN, WIDGETS, OBSCURE = "conf/nips/GoodfellowP14", "conf/abc/Lee23", "conf/abc/Roe23"
_RESNET = ("Deep Residual Learning for Image Recognition", "Kaiming He", "Xiangyu Zhang")
ABSTRACT = 'We call it <b>ResNet</b>, and "ease" the training of networks.'
COUNTS = {RESNET: 200_000, GAN: 60_000, WIDGETS: 12}
TABLE = (
    f"# source: A Survey\n# date: 2026-03-01\nkey\tcitations\tabstract\n{RESNET}\t200000\t{ABSTRACT}\n{GAN}\t60000\t\n"
)
TABLE += f"{WIDGETS}\t0\t\n"


def release(widgets=WIDGETS):
    return xml(
        record(RESNET, *_RESNET, year=2016, booktitle="CVPR"),
        record(PREPRINT, *_RESNET, year=2015, journal="CoRR", volume="abs/1512.03385"),
        record(GAN, "Generative Adversarial Nets", "Ian Goodfellow", "Jean Pouget", year=2014, booktitle="NIPS"),
        record(widgets, "Sparse Widgets at Scale", "Ann Lee", "Wei Wang", year=2023, booktitle="ABC", pages="1-10"),
        record(OBSCURE, "A Third Paper", "Cy Roe", year=2023, booktitle="ABC", ee="https://doi.org/10.1000/third"),
    )

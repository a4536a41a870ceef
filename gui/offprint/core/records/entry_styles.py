"""The house styles in which entries are written."""

DBLP_STYLE, TIDY, COMPACT = "dblp", "tidy", "compact"
ENTRY_STYLES = {
    DBLP_STYLE: "As dblp has them",
    TIDY: "Tidy: one name a venue",
    COMPACT: "Compact: for a page limit",
}

"""Decide which signatures in a segment are one person.

A signature with a dblp id is that person. One without is the person who alone bears its full name,
else a person known by that name only. A loose name, which may have lost its homonym number, is never
taken for a numbered person.
"""

import numpy as np

from offprint.core.catalog.indexing.extract import LOOSE
from offprint.core.catalog.storage.arrays import Array, ArrayWriter
from offprint.core.catalog.storage.tables import HashIndex, Lists, Strings, distinct, places_in


def write_people(
    writer: ArrayWriter,
    names: Strings,
    name_hashes: Array,
    signed: Lists,
    pids: Array,
    aliases: Lists,
    alias_pids: Array,
) -> None:
    """Write a segment's people, with their names and rows.

    `signed` lists each row's names, with `pids` beside them; `aliases` the names of each person in `alias_pids`.
    """
    # Each name's bearer: the one dblp id that claims it, or else the name itself.
    alias_owners = np.repeat(alias_pids, np.diff(aliases.offsets))
    with_pid = pids > LOOSE
    claims = ((signed.values[with_pid], pids[with_pid]), (aliases.values, alias_owners))
    bearer = name_hashes.copy()
    for claimed, owners in claims:
        bearer[claimed] = owners
    shared = np.concatenate([claimed[bearer[claimed] != owners] for claimed, owners in claims])
    bearer[shared] = name_hashes[shared]
    del claims

    # Each signature's identity.
    last_letters = names.lists.values[np.maximum(names.lists.offsets[1:].astype(np.int64) - 1, 0)]
    numbered_name = (last_letters >= ord("0")) & (last_letters <= ord("9"))
    numbered = distinct(np.concatenate([bearer[numbered_name], alias_owners[numbered_name[aliases.values]]]))
    identity = bearer[signed.values]
    identity[with_pid] = pids[with_pid]
    loose = np.flatnonzero(pids == LOOSE)
    doubtful = loose[np.isin(identity[loose], numbered)]
    identity[doubtful] = name_hashes[signed.values[doubtful]]

    # Most signatures are their name's bearer, which spares a search for each.
    unusual = np.flatnonzero(identity != bearer[signed.values])
    in_use = np.zeros(len(names), bool)
    in_use[np.delete(signed.values, unusual)] = True
    people = distinct(np.concatenate([bearer[in_use], identity[unusual], alias_pids]))
    signers = Lists(signed.offsets, places_in(people, bearer)[signed.values])
    signers.values[unusual] = places_in(people, identity[unusual])
    del identity
    described = places_in(people, alias_pids)
    known_as = Lists.from_pairs(
        np.concatenate([signers.values, np.repeat(described, np.diff(aliases.offsets))]),
        np.concatenate([signed.values, aliases.values]),
        len(people),
    )

    # A person whom just one source describes has the main name that it states.
    main_name = _main_names(known_as, np.bincount(signed.values, minlength=len(names)), numbered_name, name_hashes)
    stated = np.flatnonzero(np.diff(aliases.offsets))
    stated = stated[np.bincount(described[stated], minlength=len(people))[described[stated]] == 1]
    main_name[described[stated]] = aliases.values[aliases.offsets[stated]]
    is_loose = np.zeros(len(people), bool)
    is_loose[signers.values[loose]] = True
    is_described = np.zeros(len(people), bool)
    is_described[described] = True

    writer.add("people", people)
    writer.add("main_name", main_name)
    writer.add("by_name_only", people == name_hashes[main_name])
    writer.add("loose", is_loose)
    writer.add("described", is_described)
    writer.add("numbered", np.isin(people, numbered, assume_unique=True))
    HashIndex.of(name_hashes).save(writer, "name_ids")
    writer.add("name_hashes", name_hashes)
    known_as.save(writer, "known_as")
    known_as.inverted(len(names)).save(writer, "bearers")
    signers.save(writer, "signers")
    signers.inverted(len(people)).save(writer, "papers")


def _main_names(known_as: Lists, uses: Array, numbered: Array, hashes: Array) -> Array:
    """Each person's numbered name, else the commonest."""
    main: Array = known_as.values[known_as.offsets[:-1]]
    several = np.flatnonzero(np.diff(known_as.offsets) > 1)
    choices = known_as.select(several)
    owners = np.repeat(np.arange(len(several)), np.diff(choices.offsets))
    ranked = np.lexsort((hashes[choices.values], uses[choices.values], numbered[choices.values], owners))
    main[several] = choices.values[ranked[choices.offsets[1:].astype(np.int64) - 1]]
    return main

"""The edit that sets a recording's listening chain."""

from forensic_gui.case.contents import Contents, ListeningChain, Recording
from forensic_gui.case.edits import Change, Edit
from forensic_gui.options.chain import Chain


def set_chain(identifier: int, chain: Chain) -> Edit:
    """A chain that does nothing is not stored."""

    def edit(contents: Contents) -> Change:
        name, item = contents.get(Recording, identifier).name, ListeningChain(identifier, chain)
        if not chain.active:
            return Change("edit", f"{name}: removed the listening chain", contents.drop([item]))
        return Change("edit", f"{name}: for listening only, set {chain}", contents.put(item))

    return edit

"""What a file says about itself. Anyone can write any of it, so it is a claim and not a finding."""

from dataclasses import dataclass

from forensic_gui.base.stored import stored

CLAIMS = "The file claims"
NOT_CHECKED = "A file's claims are not checked. Whoever made or changed it could have written them."


@stored("name", "value")
@dataclass(frozen=True)
class Tag:
    """One named claim, as printable text of bounded length."""

    name: str
    value: str


@stored("container", "encoders", "bit_rate", "dates", "tags", "tracks")
@dataclass(frozen=True)
class Metadata:
    """The claims of a file's headers and tags."""

    container: str | None = None
    encoders: tuple[str, ...] = ()
    bit_rate: int | None = None
    """In bits a second."""
    dates: tuple[Tag, ...] = ()
    tags: tuple[Tag, ...] = ()
    tracks: tuple[str, ...] = ()

    def rows(self) -> list[tuple[str, str]]:
        """Each claim after its title. A tag's name is quoted, so it cannot pass for a finding."""
        rows = []
        if self.container:
            rows.append(("Container", self.container))
        if self.encoders:
            rows.append(("Encoder", "; ".join(self.encoders)))
        if self.bit_rate:
            rows.append(("Bit rate", f"{round(self.bit_rate / 1000, 1):g} kbit/s"))
        rows += [("Track", track) for track in self.tracks]
        rows += [("Date", f"{date.value} (“{date.name}”)") for date in self.dates]
        return rows + [("Tag", f"“{tag.name}”: {tag.value}") for tag in self.tags]

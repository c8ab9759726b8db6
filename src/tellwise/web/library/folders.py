"""Where each site usually keeps hand histories, and which of those folders this computer has."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Room:
    site: str
    advice: str
    windows: tuple[str, ...] = ()
    """Patterns below the home folder, or below the system drive if they start with a slash."""
    mac: tuple[str, ...] = ()


SOURCES = (
    Room(
        "PokerStars",
        "Turn on Settings › Playing History › Hand History › Save my hand history, in English.",
        ("AppData/Local/PokerStars*/HandHistory",),
        ("Library/Application Support/PokerStars*/HandHistory",),
    ),
    Room("GGPoker", "Open PokerCraft, select your games and download their hands. Drop the zip file here."),
    Room("PokerNow", "Open the game's log and download it in full. Drop the CSV file here."),
    Room(
        "Ignition, Bovada",
        "Download your hands in the client's Hand History. They come a day after play, with all cards.",
        ("Ignition*/Hand History", "Bovada*/Hand History"),
        ("Ignition*/Hand History", "Bovada*/Hand History"),
    ),
    Room("iPoker rooms", "The client saves XML files.", ("AppData/Local/*/data/*/History/Data",)),
    Room(
        "Winamax",
        "The client saves every hand.",
        ("AppData/Roaming/winamax/documents/accounts/*/history",),
        ("Library/Application Support/winamax/documents/accounts/*/history",),
    ),
    Room(
        "ACR and other WPN rooms",
        "Turn on saving of hand histories in the settings.",
        ("/ACR Poker/handHistory", "/AmericasCardroom/handHistory"),
    ),
    Room(
        "888poker",
        "Turn on keeping of hand histories in the game settings.",
        ("Documents/888poker/HandHistory",),
    ),
    Room("partypoker", "Export your hands from My Game.", ("/Programs/PartyGaming/PartyPoker/HandHistory",)),
    Room("CoinPoker, other sites", "The client's settings name the folder. A tracker's export works too."),
)


def found_folders() -> list[Path]:
    home, found = Path.home(), set[Path]()
    for pattern in {pattern for room in SOURCES for pattern in room.windows + room.mac}:
        found.update((Path(home.anchor) if pattern.startswith("/") else home).glob(pattern.lstrip("/")))
    return sorted(found)

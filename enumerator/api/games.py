from enumerator.api.display import attach
from enumerator.games.catalogue import Catalogue, catalogue
from enumerator.render.games import CatalogueView

attach(Catalogue, CatalogueView)


def games() -> Catalogue:
    """The built-in games."""
    return catalogue()

from enumerator.api.display import attach
from enumerator.game.sources.catalogue import Catalogue, catalogue
from enumerator.render.views.games import CatalogueView

attach(Catalogue, CatalogueView)


def games() -> Catalogue:
    """The built-in games."""
    return catalogue()

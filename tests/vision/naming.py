from referee.vision.naming.odds import UNTAUGHT, credible


def named(matcher, gallery, *regions):
    """Each region's options, as in a picture with no ring."""
    return [tuple(credible(match.odds, UNTAUGHT[False])) for match in matcher.match(gallery, regions)]

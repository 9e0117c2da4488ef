from agw_actors.settings.section import Section


class Voice(Section):
    """Speech in and out."""

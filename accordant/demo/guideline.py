"""The demo's two guideline versions. The second settles what the first left open."""

from guidelines.scheme import Category, Question, Scheme

FIRST_INSTRUCTIONS = """\
# Names and sentiment in visitors' comments

We want to know who and what museum visitors write about, and how they felt about the visit.

1. Read the whole comment.
2. Mark every **name** of a person, place or organisation. Leave out a leading *the*.
3. Say how the writer felt about the visit.
"""
SECOND_INSTRUCTIONS = (
    FIRST_INSTRUCTIONS
    + """
## Hard cases

- **Museums and libraries.** If the writer could stand in it, it is a Place. If it acts (lends, sends,
  organises), it is an Organisation.
- **Titles** such as *Sir*, *Dr* and *Queen* are not part of a name.
"""
)
CHANGE_NOTE = (
    "The pilot split on whether a museum is a Place or an Organisation, and on whether a title belongs to a "
    "name. A museum that one visits is now a Place, and titles are left out."
)


def first_scheme() -> Scheme:
    return Scheme(
        categories=[
            Category(id="P", name="Person", key="p", color="blue", definition="The name of a human being."),
            Category(id="L", name="Place", key="l", color="green", definition="The name of a location."),
            Category(
                id="O", name="Organisation", key="o", color="orange", definition="The name of an institution."
            ),
        ],
        questions=[
            Question(
                id="sentiment",
                name="Sentiment",
                prompt="How did the writer feel about the visit? Plain information is neutral.",
                labels=["negative", "neutral", "positive"],
                ordered=True,
            )
        ],
    )


def second_scheme() -> Scheme:
    scheme = first_scheme()
    person, place, organisation = scheme.categories
    person.definition = "The name of a human being, without any title."
    person.examples, person.counterexamples = ["Sir [Isaac Newton]"], ["[Sir Isaac Newton]"]
    person.boundaries = "From the first name to the last. Leave out titles and a possessive *'s*."
    person.markers = ["Sir", "Dr", "Queen"]
    person.tests = ["Can you put “she” or “he” in its place?"]
    place.boundaries = organisation.boundaries = "Leave out a leading *the*."
    place.markers = ["in", "outside", "visited"]
    place.tests = ["Could the writer stand in it?"]
    organisation.tests = ["Does it act: lend, send or organise?"]
    place.definition = "The name of a location, including a museum or library that someone visits."
    place.examples = ["We queued outside the [Louvre]."]
    organisation.definition = "The name of an institution that does something."
    organisation.examples = ["The [British Library] has lent letters."]
    organisation.counterexamples = ["I spent Sunday in the [Rijksmuseum]."]
    return scheme

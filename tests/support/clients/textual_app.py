"""A Textual application that knows nothing of termwright."""

from textual.app import App
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label


class Question(ModalScreen):
    CSS = "Question {align: center middle;} Vertical {width: 40; height: 9; border: round white;}"

    def compose(self):
        with Vertical():
            yield Label("Really?")
            yield Button("Approve")
            yield Button("Reject")

    def on_button_pressed(self, event):
        self.app.exit(message=f"chose {event.button.label}")


class Deployer(App):
    CSS = """
        Screen {layers: below above;}
        #hidden {display: none;}
        #covered {dock: bottom; layer: below;}
        #cover {dock: bottom; layer: above; width: 100%; height: 3;}
    """

    def compose(self):
        yield Input(placeholder="Target", value="a private value")
        yield Button("Deploy")
        yield Button("Hidden", id="hidden")
        yield Button("Covered", id="covered")
        yield Label("a banner", id="cover")

    def on_button_pressed(self):
        self.push_screen(Question())


Deployer().run()

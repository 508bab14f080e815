"""A browser tab, less the drawing. Sixty browsers would measure the browsers, so this speaks Streamlit's protocol."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect

from benchmarks.driver import Server

PATIENCE = 300  # seconds


class Tab:
    def __init__(self, socket: ClientConnection, page: str, token: str) -> None:
        self.socket, self.page = socket, page
        self.page_hash = self.input = self.fragment = self.asks_token = ""
        self.polling: tuple[float, str] | None = None  # the seconds between a fragment's own reruns, and its id
        self.errors: list[str] = []
        self.texts: list[str] = []
        self.told_to_wait = False
        self.run()
        if self.asks_token:
            self.run(WidgetState(id=self.asks_token, json_value=json.dumps({"token": token})))

    def say(self, message: str) -> float:
        """Send a message, and give the seconds until the page has drawn its reply."""
        state = WidgetState(id=self.input)
        state.chat_input_value.data = message
        began, self.polling = time.perf_counter(), None
        self.run(state, self.fragment)
        self._poll()
        return time.perf_counter() - began

    def run(self, state: WidgetState | None = None, fragment: str = "") -> None:
        request = BackMsg()
        rerun = request.rerun_script
        rerun.query_string, rerun.page_name, rerun.page_script_hash = "user=jim001", self.page, self.page_hash
        rerun.fragment_id = fragment
        rerun.widget_states.widgets.extend([state] if state else [])
        self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(self.socket.recv(timeout=PATIENCE, decode=False))
            if message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return
            self._read(message)

    def _poll(self) -> None:
        while self.polling:
            time.sleep(self.polling[0])
            self.run(fragment=self.polling[1])

    def _read(self, message: ForwardMsg) -> None:
        if message.HasField("navigation"):  # the whole page is being drawn
            self.page_hash, self.polling = message.navigation.page_script_hash, None
        elif message.HasField("auto_rerun"):
            self.polling = message.auto_rerun.interval, message.auto_rerun.fragment_id
        element = message.delta.new_element
        match element.WhichOneof("type"):
            case "chat_input":
                self.input, self.fragment = element.chat_input.id, message.delta.fragment_id
            case "bidi_component":
                self.asks_token = element.bidi_component.id
            case "text":
                self.texts.append(element.text.body)
            case "markdown":
                self.told_to_wait |= "Please wait" in element.markdown.body
            case "exception":
                self.errors.append(element.exception.message)
            case "alert":
                self.errors.append(element.alert.body)


@contextmanager
def open_tab(server: Server, page: str, token: str) -> Iterator[Tab]:
    url = server.url.replace("http", "ws", 1) + "/_stcore/stream"
    with connect(url, max_size=None, open_timeout=PATIENCE, ping_interval=None, proxy=None) as socket:
        yield Tab(socket, page, token)

"""Which workspace a visitor gets. How the server was started decides; nothing that a visitor sends can."""

from urllib.parse import urlsplit

import streamlit as st

from memlens.hosting import SHARED, browser_workspace, login_workspace, providers
from memlens.settings import Settings
from memory import LOCAL, InputError

# Community Cloud's proxy drops cookies that it does not know, so the token lives in localStorage.
TOKEN_SCRIPT = """
export default function ({ setStateValue }) {
  const bytes = crypto.getRandomValues(new Uint8Array(32))
  let token = Array.from(bytes, byte => byte.toString(16).padStart(2, "0")).join("")
  try {
    token = localStorage.getItem("memlens-token") ?? token
    localStorage.setItem("memlens-token", token)
  } catch {
    // Storage is blocked, so the workspace lasts for this visit only.
  }
  setStateValue("token", token)
}
"""


def has_login() -> bool:
    return st.user.get("is_logged_in") is not None  # the key is there only when `[auth]` is configured


def workspace_key(settings: Settings, local: bool) -> str | None:
    """None while the visitor has yet to log in, or the browser to answer."""
    if local:
        _refuse_other_machines()
        return LOCAL
    if has_login() and not st.user.get("is_logged_in"):
        _offer_login()
        return None
    if settings.shared_workspace:
        return SHARED
    if has_login():
        return login_workspace(str(st.user.get("iss")), str(st.user["sub"]))
    token = st.session_state.get("browser", {}).get("token")
    if token is None:
        st.components.v2.component("memlens_token", js=TOKEN_SCRIPT)(key="browser", on_token_change=lambda: None)
        return None
    return browser_workspace(token)


def _refuse_other_machines() -> None:
    """A second lock on `--local`, never a way in.

    Plain `streamlit run` listens on every interface, and a web page can point its own name at 127.0.0.1.
    """
    name = urlsplit(f"//{st.context.headers.get('Host', 'localhost')}").hostname
    if st.context.ip_address is not None or name not in ("localhost", "127.0.0.1", "::1"):
        raise InputError(
            "This MemLens was started for its own machine, at localhost. "
            "To serve others, start it with: streamlit run app.py"
        )


def _offer_login() -> None:
    st.write("Log in to open your workspace.")
    for provider in providers(st.secrets["auth"]) or [""]:
        title = f"Log in with {provider.title()}" if provider else "Log in"
        st.button(title, type="primary", on_click=st.login, args=(provider or None,))

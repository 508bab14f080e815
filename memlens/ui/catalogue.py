"""Bringing a catalogue of one's own, and seeing how it was understood."""

from dataclasses import dataclass, field

import streamlit as st
from streamlit.typing import UploadedFile

from memlens.shopping.app import Shop
from memlens.shopping.catalog import ROLES, Catalog, NeedsColumns, load_catalog
from memlens.ui import look, uploads
from memlens.ui.visit import Visit
from memory import MemLensError


@dataclass
class Chooser:
    """One uploaded file, while its columns are being chosen."""

    file_id: str
    result: Catalog | MemLensError | None = None  # None until it is read with the columns as they now are
    headers: list[str] = field(default_factory=list)
    guessed: dict[str, str] = field(default_factory=dict)  # role -> header, with nothing chosen
    roles: dict[str, str] = field(default_factory=dict)  # as last read
    chosen: dict[str, str] = field(default_factory=dict)  # only what the visitor changed

    def choose(self, role: str, key: str) -> None:
        """A column that is left as guessed must not count as chosen: a chosen price outranks a sale price."""
        header = st.session_state[key] or ""
        self.chosen = {other: own for other, own in self.chosen.items() if other != role}
        self.chosen |= {role: header} if header != self.guessed.get(role, "") else {}
        self.result = None


@st.dialog("Catalogue", width="large", icon=":material/upload_file:")
def show(visit: Visit) -> None:
    file = st.file_uploader(
        "Your own products: CSV, TSV or xlsx. "
        "Shopify, WooCommerce, Magento, Wix, Etsy and Google Merchant exports are read as they come.",
        type=["csv", "tsv", "txt", "xlsx"],
        max_upload_size=visit.host.upload_mb,
    )
    with look.reporting():
        if file:
            _draw_upload(visit, file)
            return
        st.caption("An upload is yours alone and is never saved. If the server lets go of it, upload it again.")
        source = visit.chat("shop").source
        if source and st.button("Go back to the site's catalogue"):
            _start(visit, "")
        if shop := visit.shop(source):
            st.subheader("In use now", anchor=False)
            _describe(shop.catalog)


def _draw_upload(visit: Visit, file: UploadedFile) -> None:
    chooser: Chooser | None = st.session_state.get("chooser")
    if not chooser or chooser.file_id != file.file_id:
        chooser = st.session_state["chooser"] = Chooser(file.file_id)
    with st.container():  # always there, so that nothing below it moves
        if chooser.result is None:
            _read(visit, file, chooser)
        if isinstance(chooser.result, NeedsColumns):
            st.warning(look.plain(str(chooser.result)), icon=":material/help:")
        elif isinstance(chooser.result, MemLensError):
            look.problem(chooser.result)
    if chooser.headers:
        st.markdown("**Which column is which?** Only the name is needed.")
        for place, role in zip(st.columns(len(ROLES)), ROLES, strict=True):
            key, header = f"role-{role}", chooser.chosen.get(role, chooser.roles.get(role))
            st.session_state[key] = header if header in chooser.headers else None
            place.selectbox(
                role.title(),
                chooser.headers,
                None,
                key=key,
                placeholder="none",
                on_change=chooser.choose,
                args=(role, key),
            )
    if isinstance(catalog := chooser.result, Catalog):
        if st.button("Shop from this catalogue", type="primary"):
            shop = Shop(catalog, visit.host.store.embedder, wait=False)
            source = uploads.source_of(file.name, file.getvalue())
            visit.upload = uploads.Upload((visit.workspace.key, visit.user_id), source, file.size, shop)
            uploads.hold(visit.upload)
            _start(visit, source)
        _describe(catalog)


def _read(visit: Visit, file: UploadedFile, chooser: Chooser) -> None:
    visit.host.admit(visit.workspace, visit.user_id)
    progress = st.progress(0.0)
    try:
        limit = visit.host.upload_mb * 10**6
        chooser.result = load_catalog(file.getvalue(), file.name, chooser.chosen, progress.progress, limit)
        chooser.headers, chooser.roles = chooser.result.report.headers, chooser.result.report.roles
    except NeedsColumns as error:
        chooser.result, chooser.headers, chooser.roles = error, error.headers, error.guessed
    except MemLensError as error:
        chooser.result = error
    chooser.guessed = chooser.guessed if chooser.chosen else chooser.roles
    progress.empty()


def _describe(catalog: Catalog) -> None:
    first, *rest = catalog.report.sentences()
    look.draw(look.card("message", catalog.name, first), *(look.block("text", line) for line in rest))
    st.dataframe(catalog.table.head(100), hide_index=True, height=220, placeholder="")


def _start(visit: Visit, source: str) -> None:
    """The open conversation goes on if it is about this very file. Otherwise its request was about other products."""
    st.session_state.pop("chooser", None)
    if not uploads.same_file(source, visit.chat("shop").source):
        visit.host.admit(visit.workspace, visit.user_id)
        visit.open(visit.user.new_conversation("shop", source))
    st.rerun()

"""An uploader with one-click examples, whose choice survives a change of page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st

from heartcore.files import InputFile
from heartcore.ui.layout import plain
from heartcore.ui.memory import forget
from heartcore.ui.sessions import drop_uploads


@dataclass(frozen=True)
class Chosen:
    """Uploaded files or an example. `token` is new with every choice: put it in cache and widget keys."""

    files: tuple[InputFile, ...] = ()
    example: str = ""
    token: str = field(default_factory=lambda: uuid4().hex)


def choose_input(page: str, label: str, formats: str, examples: Sequence[str] = (), many: bool = True) -> Chosen | None:
    """The current choice. Changing it also drops all that `remember` holds for `page`."""
    chosen: Chosen | None = st.session_state.get(f"{page} chosen")
    uploader = st.session_state.setdefault(f"{page} uploader", uuid4().hex)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        in_uploader = st.file_uploader(
            label, accept_multiple_files=many, key=uploader, help=formats, on_change=_take_upload, args=(page, uploader)
        )
        with st.container(horizontal=True, width="content"):
            for example in examples:
                st.button(
                    example,
                    key=f"{page} example {example}",
                    icon=":material/check:" if chosen and chosen.example == example else ":material/play_arrow:",
                    on_click=choose,
                    args=(page, Chosen(example=example)),
                )
            if chosen:
                st.button("Clear", key=f"{page} clear", icon=":material/close:", on_click=choose, args=(page, None))
    # Streamlit empties an uploader on a page change, so what it held is named here.
    if chosen and chosen.files and not in_uploader:
        more = f" and {len(chosen.files) - 3} more" if len(chosen.files) > 3 else ""
        st.markdown(f"Showing {', '.join(plain(file.name) for file in chosen.files[:3])}{more}")
    if not chosen:
        st.caption(formats)
    return chosen


def choose(page: str, chosen: Chosen | None) -> None:
    """Replace the choice and empty the uploader. Call it from a widget's callback."""
    st.session_state.pop(f"{page} uploader", None)
    _keep(page, chosen)


def _take_upload(page: str, uploader: str) -> None:
    value = st.session_state[uploader] or []
    uploads = value if isinstance(value, list) else [value]
    files = tuple(InputFile(upload.name, upload.getvalue()) for upload in uploads)
    _keep(page, Chosen(files) if files else None, frozenset(upload.file_id for upload in uploads))


def _keep(page: str, chosen: Chosen | None, upload_ids: frozenset[str] = frozenset()) -> None:
    forget(page)
    drop_uploads(st.session_state.get(f"{page} upload ids", upload_ids) - upload_ids)
    st.session_state[f"{page} upload ids"] = upload_ids
    st.session_state[f"{page} chosen"] = chosen

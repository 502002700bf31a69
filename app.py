"""MPE Lab. Start it with `mpe-lab` or `streamlit run app.py`."""

import streamlit as st

from mpe_ui.server import navigation

if __name__ == "__main__":
    # Streamlit runs this for every view of a page.
    navigation.run()
else:
    # `streamlit run` imports this file once, and serves `app`.
    from mpe_ui.server import application

    app = st.App(__file__, lifespan=application.lifespan, middleware=application.MIDDLEWARE)

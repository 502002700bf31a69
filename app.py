"""MPE Lab. Start it with `mpe-lab` or `streamlit run app.py`."""

import mpe_ui.server.preload
from mpe_ui.server import navigation

navigation.run()

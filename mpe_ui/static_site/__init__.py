"""The lab as static files: `parts` fetches what others made, and `build` writes the folder.

In the browser, web/site/ and pyodide/bridge.py stand in for the server. No page knows of them.
"""

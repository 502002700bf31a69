"""Starting the app, sharing out the processor, and all that leans on Streamlit's workings."""

"""The HTML report, which puts every analysis of some texts on one page."""

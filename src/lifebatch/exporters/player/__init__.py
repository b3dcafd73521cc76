"""The HTML player: one page that holds an animation's frames, and the script that shows them.

``page.html`` is a template that takes in ``style.css`` and ``script.js``. The frames are streamed
into it in groups, which ``groups`` packs and the script unpacks. The script knows nothing of rules.
"""

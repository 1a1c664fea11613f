"""The menus. `widgets` has the kinds of page, and `main` lists the items of the first page.

A page is an immutable value on the stack `BoxState.menu`. Each of its options holds the transition
that choosing it makes.
"""

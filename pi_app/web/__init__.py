"""The page for phones and televisions, and the JSON API behind it.

`service.WebService` builds the parts and serves them on a thread of its own. Every request passes
`access`, and then goes to `get_routes` or `post_routes`. Open pages follow the game through
`feed`. The files that the browser runs are in `static/`.

Anyone on the network may watch, and only a paired phone may change anything. No visitor can delay
a press, since every queue here is bounded. The package knows the daemon only through
`pi_app.link`, and scores nothing itself: a change is a request that the daemon grants or refuses.
"""

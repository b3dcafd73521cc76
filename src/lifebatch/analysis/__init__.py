"""Facts about a pattern. Each function runs its own engine, and returns a frozen value.

On the plane a pattern *settles* into objects that never meet again (``settling``), or it *grows*
for ever (``growth``), or the search gives up. Both proofs rest on cells that come again, perhaps
moved (``repeats``). Searches are bounded by cells and generations, never by the clock.

``settles_or_grows`` looks for both ends in one run, and ``kind_of_growth`` reads the population.
``classify`` puts its answer into words, and ``loop`` finds one seamless period to animate.
A lifespan or a census starts from ``settling.until_settled`` instead.
"""

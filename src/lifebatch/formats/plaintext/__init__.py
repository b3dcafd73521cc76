"""Text: cells drawn with marks, or given as numbers.

We write one form of text (``codec``), but people bring many, and none of them says which it is.
So a file is first parted into comments and rows (``lines``), and any title is taken off the rows
(``preface``). Then it is read as the first of these forms that applies (``forms.FORMS``):

1. A run's own text, which has a line such as ``! generation 4, rule B3/S23``. Nothing is guessed.
2. A table of states, such as ``0,12,3``, if the rule has more than two states.
3. A size, such as ``3 4``, above a drawing that has that size.
4. A list of coordinates, with a pair of numbers on each line.
5. A drawing, with a mark for each cell (``marks``). This takes whatever is left.

The order settles what two forms could both read: a size is also a pair of numbers, and a row of a
table could be either. Where the choice is a close one, the form that wins gives a warning.
"""

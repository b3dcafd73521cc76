"""Brian Silverman's WireWorld, the one rule table that needs no file."""

NAME = "WireWorld"
TEXT = """\
@TABLE
n_states:4
neighborhood:Moore
symmetries:permute

# State 1 is an electron's head, 2 is its tail, and 3 is wire.
var any1={0,1,2,3}
var any2={any1}
var any3={any1}
var any4={any1}
var any5={any1}
var any6={any1}
var any7={any1}
var any8={any1}
var other1={0,2,3}
var other2={other1}
var other3={other1}
var other4={other1}
var other5={other1}
var other6={other1}

1, any1,any2,any3,any4,any5,any6,any7,any8, 2
2, any1,any2,any3,any4,any5,any6,any7,any8, 3
# Wire becomes a head beside one head or two.
3, 1,any1,other1,other2,other3,other4,other5,other6, 1

@COLORS
0  17  24  39
1 224 250 255
2  56 168 255
3 160  92  32
"""

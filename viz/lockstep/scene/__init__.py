"""Shows this run in ParaView.

    paraview --script=view.py
    pvpython view.py --screenshot picture.png [--time SECONDS]
    pvpython view.py --movie film.avi

It finds the run beside itself, so the folder may be moved. To change the look, edit `scene` near the end.
"""

"""Radio coverage from the files that planners bring, and the files that they take away."""

import json
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import lockstep as package

SCENARIO = """\
physics: radio
model:
  terrain: {file: ground.asc}
  propagation: {type: free_space, diffraction: knife_edge}
  transmitter_defaults: {height: 30 m, frequency: 800 MHz, eirp: 50 dBm}
  transmitters: {mast: {at: [1250 m, 2150 m]}}
"""
HEIGHTS = np.random.default_rng(1).integers(100, 160, (4, 6))  # from the north-west
CORNER = "xllcorner 1000\nyllcorner 2000\ncellsize 100"
IN_AFRICA = (
    "model.terrain={file: S34E018.hgt}",
    "model.transmitters.mast.at={lat: -33.51, lon: 18.26}",
    "model.area={lat: [-33.53, -33.49], lon: [18.24, 18.3], resolution: 36 arcsec}",
)
WGS84 = (
    'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],'
    'PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]'
)
ITU_FILE = """\
A ridge
Tx LAT:,60
Tx LON:,10
Rx LAT:,60.3597286
Rx LON:,10
First Point TX or RX:,T
Average annual values dN (N-units/km):,38
Average annual sea-level surface refractivity No (N-units):,310
{Begin of Profile}
Number of Points:,5
0,10,2,0,3
10,0,1,0,1
20,90,4,15,4
30,40,2,0,4
40,20,2,0,4
{End of Profile}
{Begin of Measurements}
95,60,,7,2,,,,,,,,30,,50
600,25,,3,1,,,,,,,,20,,1
{End of Measurements}
"""


def ascii_grid(values, place=CORNER):
    rows = "\n".join(" ".join(map(str, row)) for row in values)
    return f"ncols {values.shape[1]}\nnrows {values.shape[0]}\n{place}\nNODATA_value -9999\n{rows}\n"


def srtm_height(latitude, longitude):
    return 2400 * (latitude + 34) + 1200 * (longitude - 18) - 200


@pytest.fixture
def planner(lockstep):
    (lockstep.folder / "s.yaml").write_text(SCENARIO)
    (lockstep.folder / "ground.asc").write_text(ascii_grid(HEIGHTS))
    latitude, longitude = np.meshgrid(np.linspace(-33, -34, 1201), np.linspace(18, 19, 1201), indexing="ij")
    np.rint(srtm_height(latitude, longitude)).astype(">i2").tofile(lockstep.folder / "S34E018.hgt")
    return lockstep


@pytest.fixture
def gdal(planner):
    planner.run("probe")
    if not (planner.folder / "probe/maps/power.tif").exists() or not shutil.which("gdallocationinfo"):
        pytest.skip("it needs a build with GDAL, and GDAL's programs")
    return lambda *command: subprocess.check_output(list(map(str, command)), cwd=planner.folder, text=True)


def opened(planner, *settings):
    folder = f"run{len(list(planner.folder.glob('run*')))}"
    planner.run(folder, *settings)
    return package.open(planner.folder / folder)


def write(planner, name, text):
    (planner.folder / name).write_bytes(text.encode("latin-1"))


@pytest.mark.parametrize(
    "text",
    [
        ascii_grid(HEIGHTS),
        ascii_grid(HEIGHTS, "XLLCENTER 1050\nYLLCENTER 2050\nDX 100\nDY 100").replace("\n", "\r\n"),
        f"NROWS 4\nNCOLS 6\n{CORNER}\n" + "\n".join(map(str, HEIGHTS.ravel())),
    ],
    ids=["plain", "centres", "wrapped"],
)
def test_an_ascii_grid_lies_where_its_header_says(planner, text):
    write(planner, "ground.asc", text)
    ground = opened(planner).fields["ground"]
    assert np.array_equal(ground[:], HEIGHTS[::-1])
    assert (ground.axes[0][0], ground.axes[1][0]) == (2050, 1050)


def test_the_first_tile_wins_and_a_missing_one_is_no_sea(planner):
    write(planner, "east.asc", ascii_grid(np.full((2, 3), 7), CORNER.replace("1000", "1500")))
    tiles = "model.terrain.file=[ground.asc, east.asc]"
    assert "4 of the 32 cells that are needed have no data" in planner.run("out", tiles, status=2)
    run = opened(planner, tiles, "model.terrain.voids=-3 m")
    assert np.array_equal(run.fields["ground"][::-1], np.hstack([HEIGHTS, [[-3, -3], [-3, -3], [7, 7], [7, 7]]]))
    assert "they are set to -3 m" in run.warnings[0]

    write(planner, "east.asc", ascii_grid(np.full((2, 3), 7), CORNER.replace("1000", "1530")))
    assert "east.asc: its cells are not on the lattice of the first tile" in planner.run("out", tiles, status=2)


def test_an_srtm_tile_is_placed_by_its_name_and_its_voids_are_no_pits(planner):
    ground = opened(planner, *IN_AFRICA).fields["ground"]
    assert np.allclose(ground[:], srtm_height(*np.meshgrid(*ground.axes, indexing="ij")), atol=1e-3)
    swapped = "model.transmitters.mast.at={lat: 18.26, lon: -33.51}"
    assert "are lat and lon swapped?" in planner.run("out", *IN_AFRICA, swapped, status=2)

    np.memmap(planner.folder / "S34E018.hgt", ">i2", "r+", shape=(1201, 1201))[612, 330] = -32768
    assert "the first is at lat -33.51, lon 18.275" in planner.run("out", *IN_AFRICA, status=2)


def test_degrees_are_not_taken_for_metres(planner):
    write(planner, "ground.asc", ascii_grid(HEIGHTS, "xllcorner 14\nyllcorner 46\ncellsize 0.001"))
    mast = "model.transmitters.mast.at={lat: 46.002, lon: 14.002}"
    assert "its cells look like degrees" in planner.run("out", mast, status=2)
    by_key = opened(planner, mast, "model.terrain.crs=geographic")
    for system in (WGS84, 'GEOGCS["WGS 84"]'):
        write(planner, "ground.prj", system)
        assert np.array_equal(opened(planner, mast).fields["power"][:], by_key.fields["power"][:])


@pytest.mark.parametrize("vertical", ['\nVERTCS["NAVD88",UNIT["US survey foot",0.304800609601219]]', "\nZunits FEET"])
def test_heights_have_the_unit_that_the_prj_file_names(planner, vertical):
    write(planner, "ground.asc", ascii_grid(HEIGHTS, "xllcorner 14\nyllcorner 46\ncellsize 0.001"))
    write(planner, "ground.prj", (WGS84 + "," if "VERTCS" in vertical else "Projection GEOGRAPHIC") + vertical)
    run = opened(planner, "model.transmitters.mast.at={lat: 46.002, lon: 14.002}")
    assert np.allclose(run.fields["ground"][::-1], 0.3048 * HEIGHTS)
    written = next(file for file in run.folder.glob("maps/ground.*") if file.suffix != ".prj")
    again = opened(planner, "model.transmitters.mast.at={lat: 46.002, lon: 14.002}", f"model.terrain.file={written}")
    assert np.array_equal(again.fields["ground"][:], run.fields["ground"][:])


def test_clutter_is_taken_under_each_centre_and_every_code_needs_a_class(planner):
    codes = np.array([[1, 2, 1], [2, 2, 1]])
    write(planner, "cover.asc", ascii_grid(codes, CORNER.replace("size 100", "size 200")))
    clutter = "model.clutter={file: cover.asc, classes: {field: {code: 1}, town: {code: 2, loss: 8 dB}}}"
    added = opened(planner, clutter).fields["loss"][::-1] - opened(planner).fields["loss"][::-1]
    assert np.allclose(added, np.kron(8 * (codes - 1), np.ones((2, 2))), atol=1e-4)
    assert "not among the classes" in planner.run("out", clutter, "model.clutter.classes.town=null", status=2)
    write(planner, "cover.asc", ascii_grid(codes))
    assert "it does not cover the terrain's cell" in planner.run("out", clutter, status=2)


def test_a_geotiff_has_each_value_at_its_latitude_and_longitude(planner, gdal):
    spot = "model.points.a.at={lat: -33.525, lon: 18.275}"
    run = opened(planner, *IN_AFRICA, spot, "model.transmitters.mast.radius=2.5 km")
    for name in ("power", "field_strength", "loss", "ground", "best_server"):
        value = gdal("gdallocationinfo", "-wgs84", "-valonly", run.folder / f"maps/{name}.tif", 18.275, -33.525)
        assert float(value) == pytest.approx(run.results[f"points.a.{name}"], abs=2e-3)
    described = json.loads(gdal("gdalinfo", "-json", run.folder / "maps/power.tif"))
    assert described["geoTransform"] == pytest.approx([18.24, 0.01, 0, -33.49, 0, -0.01])
    assert (described["bands"][0]["unit"], described["bands"][0]["noDataValue"]) == ("dBm", "NaN")
    assert gdal("gdallocationinfo", "-valonly", run.folder / "maps/power.tif", 5, 3).strip() == "nan"


def test_a_projected_geotiff_is_scaled_and_its_maps_lie_on_its_cells(planner, gdal):
    corners = (500000, 5100400, 500600, 5100000)
    gdal("gdal_translate", "-a_srs", "EPSG:32633", "-a_ullr", *corners, "-a_scale", 2, "ground.asc", "utm.tif")
    settings = ("model.terrain.file=utm.tif", "model.transmitters.mast.at={lat: 46.055, lon: 15.003}")
    run = opened(planner, *settings)
    assert np.array_equal(run.fields["ground"][::-1], 2 * HEIGHTS)
    again = opened(planner, *settings, f"model.terrain.file={run.folder.name}/maps/ground.tif")
    assert np.array_equal(again.fields["power"][:], run.fields["power"][:])

    gdal("gdal_translate", "-a_srs", "EPSG:32633+6360", "utm.tif", "feet.tif")
    in_feet = opened(planner, *settings, "model.terrain={file: feet.tif, crs: 'EPSG:32633', unit: ft}")
    assert np.allclose(in_feet.fields["ground"][::-1], 2 * 0.3048 * HEIGHTS)
    swapped = "model.transmitters.mast.at={lat: 15.003, lon: 46.055}"
    assert "or about lat 46.05" in planner.run("out", *settings, swapped, status=2)

    gdal("gdalwarp", "-t_srs", "EPSG:3857", "utm.tif", "web.tif")
    assert "gdalwarp" in planner.run("out", *settings, "model.terrain.file=web.tif", status=2)


def test_a_table_of_sites_gives_what_the_same_keys_give(planner):
    write(
        planner,
        "sites.csv",
        "Name;X [km];Y [km];Height [m];ERP [W];frequency [GHz]\r\nb;1,5;2,3;12;100;\r\nc;1,1;2;;;0,9\r\n",
    )
    listed = opened(
        planner,
        "model.transmitters.b={at: [1.5 km, 2.3 km], height: 12 m, eirp: 52.15 dBm}",
        "model.transmitters.c={at: [1.1 km, 2 km], frequency: 900 MHz}",
    )
    tabled = opened(planner, "model.transmitter_table.file=sites.csv")
    assert np.allclose(tabled.fields["power"][:], listed.fields["power"][:], atol=1e-4)
    assert set(tabled.fields["best_server"][:].ravel()) == {1, 2, 3}
    assert list(tabled.tables["transmitters"]["name"]) == ["mast", "b", "c"]
    assert list(pd.read_csv(tabled.folder / "transmitters.csv")["name"]) == ["mast", "b", "c"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,x [m],y [m],hieght\nb,1100,2100,5\n", 'sites.csv:1: unknown column "hieght"'),
        ("name,x [m],y [m]\nb,1100,2100\nmast,1200,2100\n", "an earlier transmitter has this name"),
        ("name,x [m],y [m]\nb,1100,2100\nc,2100,1100\n", "sites.csv:3"),
        ("name,x [m],y [m],azimuth\nb,1100,2100,120\n", 'as in "azimuth [deg]"'),
    ],
)
def test_a_bad_row_of_sites_is_named(planner, table, message):
    write(planner, "sites.csv", table)
    assert message in planner.run("out", "model.transmitter_table.file=sites.csv", status=2)


def test_an_msi_file_is_in_dbd_and_its_vertical_angles_run_down(planner):
    header = "NAME Caf\xe9\r\nVertical polarised\r\nGAIN\t10\r\n"
    rows = "HORIZONTAL 4\r\n0 0\r\n90 4\r\n180 20\r\n270 8\r\nVERTICAL 3\r\n0 0\r\n90 6\r\n270 30\r\n"
    settings = (
        "model.terrain=null",
        "model.antennas.a={type: msi, file: a.pln}",
        "model.transmitters.mast={at: [0, 0], antenna: a, azimuth: 90 deg, height: 11.5 m}",
        "model.points={right_below: {at: [0, -10 m]}, half_left: {at: [10 m, 10 m], height: 11.5 m}}",
    )
    write(planner, "a.pln", header + rows)
    results = opened(planner, *settings).results
    assert results["points.right_below.antenna_gain"] == pytest.approx(12.15 - 4 - 3, abs=1e-4)
    assert results["points.half_left.antenna_gain"] == pytest.approx(12.15 - 4, abs=1e-4)

    write(planner, "a.pln", "TILT 6\nGAIN 10 dBd (12.15 dBi)\n" + rows)
    assert opened(planner, *settings).results == results

    write(planner, "a.pln", header + rows.removesuffix("270 30\r\n"))
    assert "a.pln:9: the vertical pattern should have 3 rows, but has 2" in planner.run("out", *settings, status=2)
    write(planner, "a.pln", rows)
    assert "it has no line GAIN" in planner.run("out", *settings, status=2)


def test_a_row_of_an_itu_file_gives_the_keys_that_are_not_written(planner):
    write(planner, "itu.csv", ITU_FILE)
    points = "0,10,0,coastal\n10,0,0,sea\n20,90,15,inland\n30,40,,\n40,20,,\n"
    write(planner, "plain.csv", "distance [km],height [m],clutter_height [m],zone\n" + points)
    model = "type: p1812, time_percentage: 1 %, refractivity_gradient: 38, surface_refractivity: 310"
    settings = (
        "model.propagation={type: p1812}",
        "model.links.itu={profile: {file: itu.csv}, row: 2, rx_height: 9 m}",
        "model.links.plain={profile: {file: plain.csv}, frequency: 600 MHz, tx_height: 25 m, rx_height: 9 m, "
        f"polarization: horizontal, erp: 100 W, propagation: {{{model}, latitude: 60.1798643}}}}",
    )
    run = opened(planner, *settings)
    for name in ("loss", "ducting_loss", "field_strength"):
        assert run.results[f"links.itu.{name}"] == pytest.approx(run.results[f"links.plain.{name}"], abs=1e-6)
    planner("run", str(run.folder / "scenario.yaml"), "-o", "again")
    planner("compare", str(run.folder), "again")

    write(planner, "itu.csv", ITU_FILE.replace("RX:,T", "RX:,R"))
    assert "itu.csv:6: its first point is the receiver" in planner.run("out", *settings, status=2)


def test_a_drive_test_finds_the_correction_that_made_its_measurements(planner):
    distances = np.array([50.0, 300, 1000, 2500, 9000, 20000])
    free_space = 20 * np.log10(4 * np.pi * np.hypot(distances, 28.5) * 800e6 / 299792458)
    powers = 50 - free_space - 4 - 7 * np.log10(distances / 1000)
    rows = {"when": "noon", "x [m]": 0.6 * distances, "y [m]": -0.8 * distances, "power [dBm]": powers}
    pd.DataFrame(rows).to_csv(planner.folder / "drive.csv", index=False)
    run = opened(
        planner,
        "model.terrain=null",
        "model.propagation={type: free_space}",
        "model.transmitters.mast={at: [0, 0], radius: 10 km}",
        "model.drive_tests.a={file: drive.csv, transmitter: mast, min_distance: 100 m}",
    )
    found = [run.results[f"drive_tests.a.{name}"] for name in ("count", "skipped", "fit.offset", "fit.slope")]
    assert found == pytest.approx([4, 2, 4, 7])
    errors = pd.read_csv(run.folder / "drive_tests/a.csv")["error [dB]"]
    assert np.allclose(errors, [np.nan, *(4 + 7 * np.log10(distances[1:5] / 1000)), np.nan], equal_nan=True)
    assert np.allclose(run.drive_tests["a"]["error"], errors, equal_nan=True)
    planner("report", str(run.folder))
    assert "Drive test a" in (run.folder / "report.html").read_text()


def test_a_drive_test_warns_of_rows_with_no_fix_or_no_sign(planner):
    write(planner, "drive.csv", "lat,lon,power [dBm]\n46.01,14,-70\n0,0,-80\n46.02,14,75\n")
    settings = (
        "model.transmitters.mast.at={lat: 46, lon: 14}",
        "model.drive_tests.a={file: drive.csv, transmitter: mast}",
    )
    printed = planner.run("out", "model.terrain=null", *settings)
    assert "line 3 of its file has lat 0 and lon 0" in printed
    assert "line 4 of its file has a power above 0 dBm" in printed


def test_force_removes_the_old_maps_and_spares_the_user_s_own(planner):
    planner.run("out")
    write(planner, "out/maps/mine.tif", "mine")
    planner("run", "s.yaml", "-o", "out", "--force", "--set=output.fields=none")
    assert [name for name in planner.files("out") if name.startswith("maps")] == ["maps/mine.tif"]


def test_a_tolerance_in_db_judges_powers_in_dbm(lockstep):
    (lockstep.folder / "s.yaml").write_text("physics: radio")
    for folder, power in (("a", 40), ("b", 60)):
        transmitters = f"{{mast: {{at: [1 km, 1 km], height: 30 m, frequency: 1 GHz, power: {power} dBm}}}}"
        area = "{x: [0, 2 km], y: [0, 2 km], resolution: 500 m}"
        model = f"model={{propagation: {{type: free_space}}, transmitters: {transmitters}, area: {area}}}"
        lockstep.run(folder, model, "output.fields.names=[power]")
    assert re.search(r"MISS +fields/power +20 dB", lockstep("compare", "a", "b", "--within=0.1 dB", status=1))

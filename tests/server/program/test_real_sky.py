"""Catalogs and lists of exoplanets, as the program's users give them."""

import json
import pathlib

from harness import ProgramTest, orrery

STORED = pathlib.Path(__file__).parents[3] / "testdata/stored/published-1.json"
PLANETS = ("pl_name,hostname,ra,dec,sy_dist,pl_orbper,pl_rade,pl_bmasse,st_teff,st_rad,st_mass\n"
           "TRAPPIST-1 b,TRAPPIST-1,346.626,-5.043,12.43,1.510826,1.116,1.374,2566,0.12,0.09\n")
PLANET = "g:milky-way/s:TRAPPIST-1/b:0"


class RealSky(ProgramTest):
    def output(self, *arguments, **variables):
        run = orrery(*map(str, arguments), **variables)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

    def test_planets_come_from_a_flag_a_variable_a_config_file_a_server_or_a_published_file(self):
        planets = self.write("planets.csv", PLANETS)
        config = self.write("orrery.toml", f'planets = "{planets}"\n')
        stamp = self.output("stamp", "--planets", planets)
        self.assertNotEqual(stamp, self.output("stamp"))
        self.assertEqual(self.output("stamp", ORRERY_PLANETS=str(planets)), stamp)
        server = self.serve("--config", config)
        saved = self.write("saved.json", server.fetch("/v1/universe/published")[1])
        for source in server.url, saved:
            self.assertEqual(self.output("stamp", "--universe-from", source), stamp)
        self.assertEqual(json.loads(server.fetch(f"/v1/at/{PLANET}")[1])["name"], "TRAPPIST-1 b")
        self.assert_refused(orrery("stamp", "--universe-from", saved, "--planets", planets), 2, "leave out")
        self.assert_refused(orrery("stamp", "--universe-from", "mislaid.json"), 1, "there is no file 'mislaid.json'")

    def test_a_planet_with_only_a_limit_on_its_orbit_is_put_there(self):
        planets = self.write("planets.csv", "pl_name,hostname,ra,dec,sy_dist,pl_orbsmax,pl_orbsmaxlim,pl_orbper,pl_orbperlim\n"
                                            "X b,X,10,10,10,1100,-1,,\nX c,X,10,10,10,,,1084,1\n")
        near, far = (json.loads(self.output("get", f"g:milky-way/s:X/b:{n}", "--planets", planets)) for n in (0, 1))
        self.assertEqual((near["orbit"]["period_s"] / 86400, round(far["orbit"]["a_m"] / 1.496e11)), (1084, 1100))
        self.assertEqual(near["measured"] + far["measured"], [])

    def test_an_override_that_has_outlasted_a_catalogs_body_is_a_warning(self):
        catalog = self.write("stars.csv", "id,ra_deg,dec_deg,dist_pc,vmag\nA,10,10,10,5\n")
        document = self.write("game.json", '{"version":1,"overrides":{"g:milky-way/s:A/b:90":{"name":"Gone"}}}')
        run = orrery("stamp", "--catalog", catalog, "--universe", document)
        self.assertEqual(run.returncode, 0)
        self.assertRegex(run.stderr.decode(), "b:90.*no such body")

    def test_a_second_table_of_viziers_is_named(self):
        catalog = self.write("stars.tsv", "id;ra_deg;dec_deg;dist_pc;vmag\nA;10;10;10;5\n\n#Table\tnotes:\n#Column\tid\nid;note\nA;text\n")
        self.assert_refused(orrery("stamp", "--catalog", catalog), 1, "line 6", "a second table")

    def test_a_ship_comes_down_on_a_real_planet(self):
        drop = {"tick": 0, "type": "spawn", "entity": "ship.ada", "frame": PLANET, "latitude_deg": 80,
                "longitude_deg": 170, "altitude_m": 3}
        run = self.output("sim", "run", self.write("log", json.dumps(drop) + "\n"), "--ticks", 1000,
                          "--planets", self.write("planets.csv", PLANETS))
        ship = json.loads(run)["state"]["entities"]["ship.ada"]
        self.assertEqual((ship["frame"], ship["landed"]), (PLANET, True))

    def test_columns_are_mapped_and_implausible_rows_counted_in_one_warning(self):
        catalog = self.write("stars.csv", "name,ra,dec,dist_pc,vmag,spect\nA,1,2,9000,5,G2V\nB,3,4,9000,5,M2V\n")
        self.assert_refused(orrery("stamp", "--catalog", catalog), 1, "ambiguous", "ra_deg=ra")
        run = orrery("stamp", "--catalog", catalog, "--catalog-columns", "ra_deg=ra")
        self.assertEqual((run.returncode, run.stderr.count(b"\n")), (0, 1))
        self.assertIn(b"2 rows are implausible, such as 'A'", run.stderr)
        self.assert_refused(orrery("stamp", "--catalog", catalog, "--catalog-columns", "ra"), 2, "MEANING=TITLE")

    def test_a_universe_that_the_first_release_published_is_carried_over_whole(self):
        old = json.loads(STORED.read_text(encoding="utf-8"))
        text = self.output("stamp", "--published", "--universe-from", STORED)
        new = json.loads(text)
        for key in "seed", "catalog", "document":
            self.assertEqual(new[key], old[key])
        body = self.output("get", "g:milky-way/s:HIP900001/b:0", "--universe-from", self.write("new.json", text))
        self.assertEqual(json.loads(body)["name"], "Landfall")

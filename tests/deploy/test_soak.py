"""The soak's verdict."""

import unittest
from collections import Counter

from fleet import Fleet
from soak import Usage, growth, move_views


class Views(unittest.TestCase):
    def test_moving_them_leaves_no_memory_that_no_limit_counts(self):
        with Fleet("--cache-mb", 16) as fleet:
            self.assertEqual(move_views(fleet, 0, Counter()), [])


class Growth(unittest.TestCase):
    def test_warming_up_and_one_spike_pass(self):
        self.assertEqual(growth([Usage(min(20 + 10 * n, 60) + 30 * (n == 25), 12 + (n == 28)) for n in range(30)]), [])

    def test_a_mebibyte_or_a_descriptor_lost_in_each_round_fails(self):
        self.assertEqual(growth([Usage(60 + n, 12 + n) for n in range(30)]),
                         ["memory grew from 70.0 to 80.0 MiB", "descriptors grew from 22 to 32"])

    def test_hot_files_may_grow_up_to_their_bound(self):
        self.assertEqual(growth([Usage(60, 12, 2 * n) for n in range(30)]), [])
        self.assertEqual(growth([Usage(60, 12, 3 * n) for n in range(30)]), ["87 hot files were open"])

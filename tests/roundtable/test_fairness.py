from roundtable.fairness import in_turn

WAITING = [("ann", "a1"), ("ann", "a2"), ("ann", "a3"), ("bo", "b1"), ("cy", "c1"), ("bo", "b2")]


def test_users_take_turns_and_each_keeps_their_own_order():
    assert in_turn(WAITING, [], 9) == ["a1", "b1", "c1", "a2", "b2", "a3"]


def test_the_rotation_holds_when_places_come_one_at_a_time():
    waiting, served, taken = list(WAITING), ["ann"], []
    while waiting:
        taken += in_turn(waiting, served, 1)
        waiting = [each for each in waiting if each[1] not in taken]
    assert taken == ["b1", "c1", "a1", "b2", "a2", "a3"]


def test_with_no_room_no_one_is_taken():
    assert in_turn(WAITING, [], -1) == []

"""A card with Imager's settings; then the box's own Wi-Fi, and what it costs to sit idle.

Each check starts where the last ended.
"""

import shlex

import pytest

from tests.card import image
from tests.system.box import GUEST_CONFIG, guest

CONNECTED_TO = "iw dev wlan0 link | grep 'SSID: {}'"
NETWORK = "/run/dicebox-hotspot/network"
IDLE_S = 45


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with guest(tmp_path_factory, files=image.CUSTOMISED) as box:
        yield box


def test_it_installs_itself_and_imagers_settings_apply(box):
    with box.card_in_laptop() as drive:
        (drive / "dicebox.toml").write_text(f"{GUEST_CONFIG}[buzzer]\npin = 18\n")
        assert "kitchen.local" in box.dicebox_card()
    box.switch_on()
    assert box.wait_for_setup()
    assert box.service("ActiveState") == "active"
    assert box.run("ls /sys/class/net") == "lo"
    box.wait_for("cat /var/lib/imager-ran")
    assert box.run("hostname") == "kitchen"
    assert box.run("readlink /etc/localtime").endswith("Europe/London")
    box.pair()
    box.press("keep")  # starts a game
    assert box.board()["state"]["up"] == "North"


def test_idle_cpu_with_real_lgpio(box, capsys):
    """The guest runs one instruction in each nanosecond, about the pace of a Zero 2 W."""
    pid = box.service("MainPID")
    box.run(f"grep -q _lgpio /proc/{pid}/maps; sleep 20")
    # For each thread, schedstat has the nanoseconds that it ran, waited, and how often it ran.
    sample = f"cat /proc/uptime; grep . /proc/{pid}/task/*/schedstat"
    samples = box.run(f"{sample}; sleep {IDLE_S}; echo then; {sample}").split("then\n")
    (start, before), (end, after) = map(read_sample, samples)
    threads = sorted(
        ((after[name][1] - runs) / (end - start), (after[name][0] - ns) / (end - start) / 1e7)
        for name, (ns, runs) in before.items()
        if name in after
    )
    *ours, (wakes, percent) = threads
    our_wakes, our_percent = map(sum, zip(*ours, strict=True))
    with capsys.disabled():
        print(f"\nIdle: lgpio's thread wakes {wakes:.0f} times a second, for {percent:.1f}% of the")
        print(f"guest's core. The others wake {our_wakes:.1f} times, for {our_percent:.2f}%.")
    assert our_wakes < wakes / 10  # The buzzer has sounded, and its PWM must have stopped.
    assert box.run("cat /sys/devices/platform/gpio-sim.0/gpiochip*/sim_gpio18/value") == "0"


def read_sample(text):
    uptime, *lines = text.splitlines()
    threads = (line.replace(":", " ").split() for line in lines)
    return float(uptime.split()[0]), {name: (int(ns), int(runs)) for name, ns, _, runs in threads}


def test_with_no_radio_the_menu_says_so(box):
    start_own_wifi(box)
    box.wait_for("/job/guest/get /api/board | grep 'This Pi has no Wi-Fi'")
    box.press("keep")
    assert box.attempt(f"test -e {NETWORK}")[0] == 1


def test_it_joins_the_home_network_without_power_saving_and_the_hotspot_is_off(box):
    box.run(f"/job/guest/radios home {shlex.join(image.HOME_WIFI)}; nmcli radio wifi on")
    box.wait_for(CONNECTED_TO.format("home"))
    box.wait_for("ip address show wlan0 | grep 192.168.77.")
    assert box.run("iw dev wlan0 get power_save") == "Power save: off"
    assert "wifi.powersave=2" in box.run("NetworkManager --print-config")
    assert "dicebox" not in box.run("nmcli connection")


def test_a_phone_joins_the_hotspot_and_loads_the_page(box):
    start_own_wifi(box)
    box.wait_for("/job/guest/get /api/board | grep 'password is on the box'")
    name, password = box.run(f"cat {NETWORK}").split()
    box.run(f"/job/guest/radios join {name} {password}")
    phone = "ip netns exec phone /job/guest/get"
    assert "<html" in box.run(f"{phone} / 10.42.0.1").lower()
    assert password not in box.run(f"{phone} /api/board 10.42.0.1; journalctl --boot | tail -300")
    box.press("keep")
    assert "Pair a phone" in box.screen()
    box.press("hold hold")


def test_the_box_may_switch_the_hotspot_and_nothing_else_and_others_cannot_read_it(box):
    as_box = "setpriv --reuid dicebox --regid dicebox --clear-groups"
    status, output = box.attempt(f"{as_box} systemctl --no-ask-password stop NetworkManager")
    assert (status != 0, "authentication required" in output.lower()) == (True, True)
    assert "denied" in box.attempt(f"runuser --user nobody -- cat {NETWORK}")[1]
    for unit in ("dicebox", "dicebox-hotspot"):
        box.run(
            f"systemd-analyze security --threshold=30 {unit} | tail -1; exit ${{PIPESTATUS[0]}}"
        )


def test_stopping_it_returns_to_the_home_network_and_the_password_is_kept(box):
    network = box.run(f"cat {NETWORK}")
    box.run("systemctl restart dicebox")  # It must find that the hotspot is on.
    box.open_settings()
    box.choose("Phones", backwards=True)
    box.choose("Stop own Wi-Fi", backwards=True)
    box.wait_for(CONNECTED_TO.format("home"))
    assert box.attempt(f"test -e {NETWORK}")[0] == 1
    assert (
        box.run(f"nmcli radio wifi off; systemctl start dicebox-hotspot; cat {NETWORK}") == network
    )


def test_a_hotspot_that_lost_its_password_gets_a_new_one(box):
    box.run("systemctl stop dicebox-hotspot; sed -i 's/ .*//' /var/lib/dicebox-hotspot/network")
    name, password = box.run(f"systemctl start dicebox-hotspot; cat {NETWORK}").split()
    box.run(f"/job/guest/radios join {name} {password}")  # The phone joins no open network.


def test_after_a_power_cut_the_hotspot_is_off(box):
    box.run("sync")
    box.cut_power()
    box.kernel_options = "cloud-init=disabled"  # only to save time
    box.switch_on()
    box.wait_until_ready()
    box.wait_for("nmcli connection | grep home")
    assert "dicebox" not in box.run("nmcli connection")
    assert box.service("ActiveState", "dicebox-hotspot") == "inactive"
    assert box.service("ActiveState", "dicebox-setup") == "inactive"


def test_the_home_network_outlasts_its_emptied_profile_and_wpa3_is_off_on_a_zero(box):
    assert box.run("stat -c %a /etc/NetworkManager/system-connections/spare-*") == "600"
    assert box.run("modprobe --showconfig | grep 'options brcmfmac'").endswith("=0x2282000")
    box.run("truncate --size 0 /etc/netplan/*.yaml; netplan generate; nmcli connection reload")
    assert "home" not in box.run("nmcli connection")
    box.run(f"/job/guest/radios home {shlex.join(image.HOME_WIFI)}; nmcli radio wifi on")
    box.wait_for(CONNECTED_TO.format("home"))


def start_own_wifi(box):
    box.open_settings()
    box.choose("Phones", backwards=True)
    box.choose("Start own Wi-Fi", backwards=True)
    box.choose("Yes")

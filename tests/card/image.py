"""The boot partition of a new Raspberry Pi OS Lite card, as far as dicebox looks at it."""

CONFIG = "dtparam=audio=on\n#dtparam=i2c_arm=on\ndtoverlay=vc4-kms-v3d\n\n[cm4]\notg_mode=1\n"
CMDLINE = "console=tty1 root=PARTUUID=0a1b2c3d-02 rootfstype=ext4 rootwait resize"

PLAIN = {
    "config.txt": CONFIG,
    "cmdline.txt": f"{CMDLINE}\n",
    "issue.txt": "Raspberry Pi reference 2025-12-04\n",
    "start4.elf": "",
    "kernel8.img": "",
    "user-data": "#cloud-config\n#hostname: raspberrypi\n",
    "meta-data": "dsmode: local\ninstance_id: rpios-image\n",
    "network-config": "#network:\n",
}

HOME_WIFI = ("home", "a home password")

# Imager 2 writes these when it is given a host name, a time zone, a user and a Wi-Fi network.
CUSTOMISED = PLAIN | {
    "cmdline.txt": f"{CMDLINE} cfg80211.ieee80211_regdom=GB ds=nocloud;i=rpi-imager-1\n",
    "meta-data": "instance-id: rpi-imager-1\n",
    "user-data": """#cloud-config
hostname: kitchen
manage_etc_hosts: true
timezone: Europe/London
user:
  name: east
  shell: /bin/bash
  lock_passwd: true
runcmd:
  - [ sh, -c, "echo once >> /var/lib/imager-ran" ]
""",
    "network-config": f"""network:
  version: 2
  renderer: NetworkManager
  wifis:
    wlan0:
      dhcp4: true
      regulatory-domain: "GB"
      access-points:
        "{HOME_WIFI[0]}":
          password: "{HOME_WIFI[1]}"
      optional: true
""",
}
IMAGERS_FILES = ("user-data", "meta-data", "network-config")


def write_image(folder, files=PLAIN):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder

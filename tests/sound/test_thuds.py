"""Made-up sounds through the thud finder, and thuds against hands."""

import numpy as np
import pytest
import soundfile

from referee.errors import RefereeError
from referee.play.listening import Listening
from referee.sound.acoustics import Acoustics, Landing
from referee.sound.samples import Sound, SoundFile
from referee.sound.thuds import Heard, Thud, ThudFinder
from scripts.synth.play.soundtrack import RATE, Room, click, mixed, slap, voice

QUIET, LOUD_DB = Room(chatter=0), 18


def thuds_in(samples, chunk=800, **more):
    finder = ThudFinder()
    chunks = (Sound(i / RATE, samples[i : i + chunk], RATE, **more) for i in range(0, len(samples), chunk))
    return [thud for heard in map(finder.hear, chunks) if heard for thud in heard.thuds]


def sounding(make, seed, times=(0.5,)):
    rng = np.random.default_rng(seed)
    return mixed(rng, QUIET, 1.2, [(t, 0.4 * make(rng)) for t in times])


@pytest.mark.parametrize("seed", range(6))
def test_a_slap_is_timed_to_a_few_milliseconds_however_the_sound_is_cut(seed):
    samples = sounding(slap, seed)
    found = [min(thuds_in(samples, chunk), key=lambda thud: abs(thud.t - 0.5)) for chunk in (137, 800, RATE)]
    assert [thud.t for thud in found] == pytest.approx([0.5] * 3, abs=0.005)
    assert min(thud.strength_db for thud in found) > LOUD_DB


@pytest.mark.parametrize("make", [click, lambda rng: voice(rng, 2)], ids=["die", "voice"])
def test_dice_and_voices_stand_out_far_less_than_slaps(make):
    def usual_db(make):
        return np.median([max((one.strength_db for one in thuds_in(sounding(make, i))), default=0) for i in range(15)])

    assert usual_db(make) < usual_db(slap) - 8


def test_the_referee_does_not_listen_to_itself():
    assert thuds_in(sounding(slap, 0), is_own=True) == []


def learned(lag_s, slaps=4, is_audible=True):
    acoustics = Acoustics()
    for t in range(2, 2 + 5 * slaps, 5):
        acoustics.hear(Heard(t - 2, t + 3, (Thud(t + lag_s, 28),) * is_audible))
        acoustics.learn(Landing(t, 0.02, 20))
    return acoustics


@pytest.mark.parametrize("lag_s", [-0.15, 0.0, 0.3])
def test_the_lag_behind_the_picture_is_learned_at_the_table(lag_s):
    assert (Acoustics().lag_s, learned(lag_s).lag_s) == (None, pytest.approx(lag_s, abs=0.01))


def test_a_thud_confirms_one_hand_and_silence_speaks_against_a_slap_unless_the_cloth_is_thick():
    (loud := learned(0.1)).hear(Heard(20, 25, (Thud(22.1, 28),)))
    (thick := learned(0.1, 8, is_audible=False)).hear(Heard(40, 45))
    sure, flinching = loud.matches([Landing(22, 0.02, 30), Landing(22.02, 0.02, 0.2)])
    assert (sure.ratio > 5, flinching.ratio < 1) == (True, True)
    assert loud.matches([Landing(24, 0.02, 1)])[0].ratio < 0.2 < 0.6 < thick.matches([Landing(43, 0.02, 1)])[0].ratio


def test_thuds_give_a_race_its_times():
    (acoustics := learned(0.1)).hear(Heard(20, 25, (Thud(22.1, 28), Thud(22.16, 25))))
    times = [match.t for match in acoustics.matches([Landing(21.99, 0.02, 9), Landing(22.07, 0.02, 9)])]
    assert times[1] - times[0] == pytest.approx(0.06, abs=0.001)


def test_a_microphone_is_put_on_the_clock_of_the_quickest_frame():
    listening = Listening()
    listening.take(10.0, 500.0)
    listening.hear(Sound(500.0, sounding(slap, 1), RATE))
    [(sound, heard)] = listening.take(11.2, 501.28)
    assert (sound.t, max(heard.thuds, key=lambda one: one.strength_db).t) == pytest.approx((10, 10.5), abs=0.005)


@pytest.mark.parametrize(
    ("rate", "channels", "subtype"), [(48_000, 2, "PCM_24"), (8_000, 1, "PCM_U8"), (44_100, 1, "FLOAT")]
)
def test_sound_files_as_recorders_write_them(tmp_path, rate, channels, subtype):
    wave = np.interp(np.arange(int(1.2 * rate)) / rate, np.arange(int(1.2 * RATE)) / RATE, sounding(slap, 1) / 32768)
    soundfile.write(path := tmp_path / "Küche.wav", np.tile(wave[:, None], channels), rate, subtype)
    file = SoundFile(path)
    assert max(ThudFinder().hear(file.until(9)).thuds, key=lambda one: one.strength_db).t == pytest.approx(
        0.5, abs=0.005
    )
    file.close()


def test_a_file_that_is_no_sound_is_named(tmp_path):
    (tmp_path / "a.wav").write_text("no sound")
    with pytest.raises(RefereeError, match=r"a\.wav.*not a sound file"):
        SoundFile(tmp_path / "a.wav")

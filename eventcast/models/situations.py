# ruff: noqa: E501
"""Model-written events, grouped by what happens. They teach an encoder that shared words are not enough."""

import numpy as np
import polars as pl

ACTORS = "he, she, man, woman, they, boy, girl, people, worker, John, Mary, officer, group, student, company, teacher"
ACTORS_PER_PHRASE = 3

# A line is one kind of situation. Many verbs recur, in another sense, on other lines.
SITUATIONS = (
    "bake pie, fry onions, grill steak, boil rice, make stew, fix breakfast, simmer sauce, slice carrots, toss salad",
    "devour burger, grab snack, finish supper, taste cake, gobble noodles, take bite, share pizza",
    "gulp water, down whiskey, drain glass, nurse cocktail, enjoy coffee, take sip, chug soda",
    "mop kitchen, dust shelves, wipe counter, vacuum rug, do dishes, rinse plates, tidy bedroom, clear table",
    "plough field, sow seeds, reap barley, pick cotton, raise crops, pull weeds, work land, harvest grapes",
    "herd goats, groom pony, walk dog, shear sheep, keep bees, raise pigs, train hawk, breed rabbits",
    "park van, steer lorry, take wheel, start motorbike, race jeep, hit brakes, make turn, reverse sedan",
    "tour Italy, take train, cross ocean, book flight, make trip, hit road, catch taxi, fly abroad",
    "erect tower, lay bricks, raise barn, construct cabin, assemble shelf, put up tent, pave road, frame house",
    "patch roof, mend fence, restore clock, replace battery, tighten bolt, tune engine, service boiler, fix radio",
    "strum guitar, play piano, beat drum, hum melody, give concert, blow flute, carry tune, cut album",
    "paint landscape, draw cartoon, carve figure, sculpt bust, mould clay, colour picture, trace outline",
    "draft essay, compose letter, keep diary, take notes, edit article, finish manuscript, file story, jot list",
    "learn French, attend lecture, do homework, take course, hit books, review lesson, earn degree, master calculus",
    "instruct pupils, give lesson, tutor teenager, lead seminar, explain theory, run workshop, grade quiz",
    "hit homer, sink basket, serve ace, pitch fastball, make tackle, catch pass, swing bat, shoot hoops",
    "run laps, do pushups, lift dumbbells, jog miles, stretch legs, pump iron, hit gym, jump rope",
    "take gold, claim title, lift trophy, carry day, top podium, defeat champion, bag medal, crush opponent",
    "drop match, suffer defeat, blow lead, finish last, concede race, lose final, forfeit game",
    "strike stranger, beat victim, throw punch, stab guard, attack neighbour, land blow",
    "take life, slay enemy, execute hostage, shoot witness, poison king, claim victims",
    "storm fortress, open fire, mount offensive, hold line, sink warship",
    "load pistol, draw sword, aim rifle, fire cannon, wield knife, cock revolver, carry gun, shoot arrow",
    "rob bank, pick pocket, snatch purse, take jewels, crack safe, pull heist, swipe phone",
    "forge signature, rig vote, fake injury, con pensioner, doctor accounts, run scam, dodge tax",
    "detain protester, nab fugitive, book suspect, hold smuggler, seize gunman, bust dealer, capture killer, make arrest",
    "sentence convict, try defendant, hand down ruling, grant bail, dismiss case, impose fine, acquit accused, pass judgment",
    "bring action, lodge complaint, seek damages, file claim, take rival to court, contest will, enter plea",
    "enact statute, draft amendment, pass measure, sign decree, veto act, set policy, table motion",
    "court voters, run for mayor, hold rally, contest seat, cast ballot, back candidate, lead polls",
    "march on capital, picket factory, block streets, wave banners, stage riot, boycott brand, join demonstration",
    "cure illness, set bone, dress wound, give shot, prescribe antibiotics, perform operation, check pulse",
    "catch cold, get cancer, run fever, contract malaria, develop rash, suffer seizure, feel sick, have headache",
    "break leg, twist ankle, cut finger, bump head, tear ligament, bruise knee",
    "pass away, lose life, draw last breath, perish at sea, leave world",
    "wed sweetheart, take wife, exchange vows, propose marriage, date colleague",
    "divorce husband, dump boyfriend, end romance, break engagement, leave partner, cut ties, desert family",
    "raise daughter, bear son, rock infant, change nappy, adopt orphan, mind toddler, rear children",
    "embrace friend, hold hands, cuddle toddler, adore grandson, blow kiss, stroke cheek, comfort widow",
    "lose cool, blow top, throw tantrum, pitch fit, shout abuse, slam fist, vent rage, raise voice",
    "shed tears, mourn father, feel sorrow, miss home, bury brother, pay respects",
    "crack joke, tell riddle, pull prank, make faces, get laughs, play trick, entertain guests",
    "deliver address, give talk, make remarks, take floor, hold briefing, issue statement, break silence",
    "discuss plans, have chat, exchange words, strike up conversation, debate topic",
    "ring office, send email, drop line, dial number, leave message, return call, reach client",
    "raise query, request details, quiz witness, seek advice, make inquiry, grill minister, interview applicant",
    "spin yarn, bend truth, mislead public, fool teacher, invent excuse, cover tracks, spread lies",
    "leak document, spill secret, expose fraud, break news, blow whistle, disclose name, air grievance",
    "pay compliment, hail hero, honour veteran, give credit, toast bride, thank staff, salute effort",
    "slam proposal, blast policy, scold pupil, pan film, attack decision, lay blame, find fault",
    "form opinion, weigh options, draw conclusion, get idea, make decision",
    "test hypothesis, run trial, analyse samples, gather data, take measurements, make discovery, survey patients",
    "write code, run script, boot laptop, save file, load page, browse site, hack server",
    "purchase sofa, get groceries, pick up milk, buy jacket, browse mall, place order, hit stores, land bargain",
    "peddle wares, market goods, move stock, export grain, hawk souvenirs, make sale, push merchandise",
    "foot bill, cover rent, settle tab, tip waiter, meet costs, repay loan, spend fortune",
    "make living, draw pension, collect wages, turn profit, get bonus, net millions, bring in revenue, receive income",
    "take loan, raise capital, secure mortgage, issue bonds, tap credit, seek funding, run up debt",
    "present gift, hand out blankets, fund charity, grant scholarship, offer aid, leave legacy, support shelter",
    "employ assistant, take on staff, fill vacancy, sign player, appoint director, name successor, engage consultant",
    "sack coach, fire secretary, axe posts, shed staff, oust chairman, drop player, let workers go",
    "join firm, land role, take office, accept offer, start career, find work, assume post, earn promotion",
    "run shop, head department, direct project, oversee team, operate hotel, call shots",
    "strike deal, seal pact, reach accord, ink treaty, make peace, shake hands, settle dispute",
    "acquire rival, buy unit, swallow competitor, absorb supplier, make bid, take stake, complete merger",
    "establish school, launch venture, set up charity, open restaurant, form club, start band, create brand",
    "declare bankruptcy, cease trading, go under, halt operations, wind up business",
    "make steel, turn out chips, brew beer, refine oil, mill flour, weave cloth, print books",
    "don hat, button shirt, tie laces, wear boots, slip on gloves, change clothes, sport tie, zip jacket",
    "take shower, draw bath, wash face, floss teeth, clip nails, apply makeup, dry hair, curl lashes",
    "get sleep, hit pillow, catch breath, take holiday, have snooze, put feet up, enjoy siesta",
    "view show, catch movie, attend opera, follow series, stream episode, observe parade",
    "scan newspaper, study map, browse catalogue, devour thriller, turn page, check headlines, finish chapter",
    "play Hamlet, dance tango, take stage, act scene, recite lines, steal show, do ballet, direct film",
    "host banquet, throw bash, hold wedding, mark jubilee, give feast, pop champagne, observe holiday",
    "say prayer, attend mass, preach sermon, keep faith, praise God, bless congregation, take communion",
    "haul timber, lug suitcase, push cart, pull wagon, drag sack, stack crates, pack trunk, ship freight, lift piano",
    "hurl rock, fling stick, lob stone, cast spear, flip coin, pitch horseshoe, chuck bottle",
    "wreck furniture, raze building, tear poster, crush can, crack mirror, snap twig, level block, burst balloon",
    "torch warehouse, ignite fuel, strike match, light candle, set blaze, kindle logs, build bonfire",
    "save climber, free captives, pull out survivor, fight blaze, evacuate residents, revive swimmer",
    "escape prison, jump bail, skip town, evade patrol, break free, make getaway, beat retreat",
    "hunt clues, track fugitive, seek treasure, probe crime, follow lead, scour archive",
    "hook trout, land salmon, trap lobster, bait line, snare hare, bag pheasant",
    "lash coast, batter island, soak city, dump snow, sweep plains, uproot trees, swamp farms, bring rain",
    "pass audition, clear hurdle, hit target, meet standard, make grade, fulfil dream, nail interview, reach milestone",
    "flunk maths, botch task, blow chance, make blunder, drop ball, fall short",
    "violate terms, breach contract, run red light, commit offence, ignore warning",
    "follow rules, keep promise, observe law, heed advice, honour pledge, respect limits, do duty",
    "kill hours, pass afternoon, spend weekend, drag feet, lose days, stall talks",
    "scare children, raise alarm, spread panic, spook horse, make threat, chill audience",
    "draw crowd, grab attention, win fans, turn heads, capture interest, charm visitors",
)


def situations() -> pl.DataFrame:
    """Events with the number of their `situation`. Actors are drawn at random, so they say nothing of it."""
    rng = np.random.default_rng(0)
    rows = [
        (str(actor), *phrase.split(" ", 1), situation)
        for situation, phrases in enumerate(SITUATIONS)
        for phrase in phrases.split(", ")
        for actor in rng.choice(ACTORS.split(", "), ACTORS_PER_PHRASE, replace=False)
    ]
    return pl.DataFrame(rows, ["actor", "action", "object", "situation"], orient="row")

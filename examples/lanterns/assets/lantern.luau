-- Opens once two ducks have stayed beside it. Only the server gets `update`; the rest is for every machine.

local Lantern = {
	seconds = 1.5,
	warmth = field.replicated(0, { step = 0.02, smooth = true }),
	is_lit = field.replicated(false),
}

type Lantern = typeof(Lantern) & { entity: Entity }

local REACH = 1.4
local BEADS = 20

local function bloom(self: Lantern)
	local sprite = self.entity.Sprite
	sprite.texture, sprite.unlit = "art/bloom.svg", true
	timer.tween(self, { field = "Sprite.size", to = vector.create(1.4, 1.4, 0), seconds = 0.6, ease = "back_out" })
	self.entity:burst(40)
	sound.play("sounds/chime.wav")
end

function Lantern.update(self: Lantern, dt: number)
	if self.is_lit then
		return
	end
	local near = 0
	for _, duck in world.tagged("duck") do
		near += if vector.magnitude(duck:world_position() - self.entity:world_position()) < REACH then 1 else 0
	end
	self.warmth = math.clamp(self.warmth + (if near >= 2 then dt else -dt) / self.seconds, 0, 1)
	if self.warmth == 1 then
		self.is_lit = true
		bloom(self)
	end
end

-- A player who joins late gets this too, for each lantern that is lit by then.
function Lantern.on_replicated(self: Lantern, name: string)
	if name == "is_lit" then
		bloom(self)
	end
end

function Lantern.late_update(self: Lantern)
	self.entity.Light2d.intensity = 0.15 + self.warmth * 0.85
	local glow = assert(self.entity:find("glow"))
	glow.Sprite.color = { a = self.warmth * self.warmth * 0.8 }
end

function Lantern.draw(self: Lantern)
	for bead = 1, if self.is_lit then 0 else BEADS do
		local angle, is_warm = bead / BEADS * 2 * math.pi, bead <= self.warmth * BEADS
		local place = self.entity:world_position() + vector.create(math.sin(angle), math.cos(angle), 0) * REACH * 0.7
		draw.circle(place, if is_warm then 0.07 else 0.03, { color = if is_warm then "#ffe08a" else "#ffffff70", layer = 2 })
	end
end

return Lantern

--!strict
-- Hangs over a fighter, and shows once it is wounded. One's own is on the HUD instead.

local Health = require("./health")

local HealthBar = {}

type HealthBar = typeof(HealthBar) & { entity: Entity }

function HealthBar.late_update(self: HealthBar)
	local bar, share = self.entity:child("bar"), Health.share(assert(self.entity.parent))
	bar.enabled = share > 0 and share < 1 and not self.entity:is_mine()
	bar.ProgressBar.value = share
end

return HealthBar
